// What a spack.yaml asks for: its lists, with references and matrices written out.
#pragma once

#include <vector>

#include "config/scopes.hpp"
#include "env/roots.hpp"

namespace weft::env {

// A few lines of matrices can ask for billions, so a longer list is refused before it is made.
constexpr std::size_t max_list_size = 100'000;
constexpr std::size_t max_reference_depth = 64;

// Refuses an unknown key or a wrong type in what stands under `spack:`. Reads no other file.
void check_manifest(const config::Value& manifest);

// Each group after those that it needs. The default one, which may be empty, is always among them.
// Definitions come from `scopes`, since included files hold them too.
std::vector<Group> groups_of(const config::Value& manifest, const config::Scopes& scopes);

}  // namespace weft::env
