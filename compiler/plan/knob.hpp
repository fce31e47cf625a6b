#pragma once
#include <cstdlib>
// TEMPORARY tuning aid
#define knob(name, otherwise) ([&]{ static const char* text = std::getenv("RG_" name); static const double v = text ? std::atof(text) : 0; return text ? v : double(otherwise); }())
