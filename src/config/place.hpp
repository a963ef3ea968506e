// Changing a scope, whether it is a folder of files or one file such as a spack.yaml. That folder
// or file is its place.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "config/document.hpp"
#include "config/scopes.hpp"

namespace weft::config {

// What `--scope NAME` means. Without a name, the environment if there is one, or else the user's.
[[nodiscard]] const Scope& scope_named(const Scopes& scopes, const std::string& name);

[[nodiscard]] std::filesystem::path place_of(const Scope& scope);
[[nodiscard]] std::filesystem::path file_of(const std::filesystem::path& place,
                                            const std::string& section);

// Rewrites the file, under a lock and in one step, if `change` says that it changed the document.
// The document's paths start with the section's name in any kind of file.
bool edit_section(const std::filesystem::path& place, const std::string& section,
                  const std::function<bool(Document&)>& change);

}  // namespace weft::config
