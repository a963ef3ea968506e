// The variables that a build inherits.
//
// As in Spack, it gets the user's less those that steer compilers and build systems. Starting from
// nothing would be tidier, but sites' compilers need licence servers and settings that no list
// knows.
#pragma once

#include "base/process.hpp"

namespace weft::build {

Environ clean_environment(Environ variables);

}  // namespace weft::build
