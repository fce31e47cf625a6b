#include "raygraph/bundle.hpp"
