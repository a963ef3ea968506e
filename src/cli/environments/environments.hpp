// Where environments are: the named ones under config:environments_root, others in any folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "env/environment.hpp"

namespace weft::cli {

class Context;

// No environment's own settings bear on it.
std::filesystem::path environments_root(const Context& context);

// Letters, digits, `_`, `-` and `/`, starting with none of the last two.
bool is_environment_name(std::string_view name);

std::vector<std::string> environment_names(const std::filesystem::path& root);  // sorted

// A name wins over a folder of that name. The manifest is not read, and may be missing.
std::filesystem::path environment_folder(const Context& context, const std::string& name_or_folder);

// Throws an Error if that folder has no sound manifest.
env::Environment find_environment(const Context& context, const std::string& name_or_folder);

// The name of the environment in `folder`, or else that folder.
std::string environment_name(const Context& context, const std::filesystem::path& folder);

}  // namespace weft::cli
