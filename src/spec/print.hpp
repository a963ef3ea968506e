// The pieces of text that abstract and concrete specs share. Private to this folder.
#pragma once

#include <string>
#include <vector>

#include "spec/spec.hpp"

namespace weft::spec {

// "+a~b c=d": the switches first.
std::string variants_text(const std::vector<Variant>& variants);
// " cflags=-g ldflags==-s ", with a space at each end so that a switch can follow; or empty.
std::string flags_text(const std::vector<Flag>& flags);

}  // namespace weft::spec
