// A node as bytes, for the index.
//
// A solve may reuse thousands of installs, and parsing spec.json would cost far more than solving.
// This form is only lengths and bytes, and names dependencies by key, so a node is stored once.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "spec/node.hpp"

namespace weft::store {

// 62 bits of a node's hash. Unlike a row number, it survives a rebuild of the index.
using Key = std::int64_t;
Key key_of(std::string_view hash);

std::string encode(const spec::Node& node);
// Throws an Error if the bytes are damaged.
spec::NodePtr decode(std::string_view bytes, const std::function<spec::NodePtr(Key)>& dependency);

}  // namespace weft::store
