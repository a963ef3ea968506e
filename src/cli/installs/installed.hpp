// From what the user typed to the installs that it means.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/store.hpp"

namespace weft::cli {

// By name, then version, then hash, and each once.
void sort_installs(std::vector<store::Install>& installs);

// Those that match, sorted. Throws an Error, which says what is near, if there is none.
std::vector<store::Install> some_installs(const store::Store& store, const spec::Spec& wanted);

// Throws an Error if there is none, or several: it lists them, and `advice` ends its hint.
store::Install one_install(const store::Store& store, const spec::Spec& wanted,
                           const std::string& advice = {});

// The same, for `matches` of `wanted` that are known.
store::Install only_install(const std::vector<store::Install>& matches, const spec::Spec& wanted,
                            const std::string& advice);

// For a message: each on a new, indented line, with its hash and variants, and with its time if
// another looks the same. An external is followed by `external_note`.
std::string listed(const std::vector<store::Install>& installs,
                   std::string_view external_note = "external");

std::vector<spec::NodePtr> nodes_of(const std::vector<store::Install>& installs);

}  // namespace weft::cli
