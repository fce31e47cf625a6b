// Every operator and function of the expression language, beside what C++ makes of it.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {

struct Worked {
  std::string expression;  ///< A number, in terms of the vectors `u` and `v`.
  double value;
};

/// The same expressions in the same order, whatever the vectors.
std::vector<Worked> worked_expressions(Vec u, Vec v);

/// Components from -3 to 3, which a float holds exactly.
Vec random_vector(std::mt19937& random);

}  // namespace raygraph::testing
