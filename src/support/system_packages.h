// Names the package that provides a missing program or shared library.
#pragma once

#include <string>
#include <string_view>

namespace heddle {

// A clause to end a message with, as in "; install the package g++ (on conda-forge, gxx)". It is empty for a
// program that Heddle does not depend on.
std::string adviceForProgram(std::string_view program);

// The dynamic loader's message, with such a clause if it complains of a missing library.
std::string explainLoadFailure(std::string_view message);

}  // namespace heddle
