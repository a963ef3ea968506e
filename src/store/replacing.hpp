// Building an install again without losing it.
//
// A build must go into the real prefix, so the old one waits beside it under a hidden name. The
// index is not told: to it, the package stays installed throughout. These work on paths alone, so
// that a forked process may call them. The caller holds the node's making lock.
#pragma once

#include <filesystem>

#include "spec/node.hpp"

namespace weft::store {

void set_aside(const spec::Node& node, const std::filesystem::path& prefix);
[[nodiscard]] bool is_set_aside(const spec::Node& node, const std::filesystem::path& prefix);

// Ends a replacement, however far it came: a new prefix stays if it has a receipt, and otherwise
// the old one returns. Says whether it did. With nothing set aside, it does nothing.
bool settle_replacement(const spec::Node& node, const std::filesystem::path& prefix);

void discard_replaced(const spec::Node& node, const std::filesystem::path& prefix);

}  // namespace weft::store
