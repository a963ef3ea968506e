#include "cli/environments/environments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/file.hpp"
#include "base/text.hpp"
#include "cli/context/context.hpp"
#include "config/section.hpp"

namespace weft::cli {

fs::path environments_root(const Context& context) {
    GlobalOptions options = context.options();
    options.environment.clear();
    Context outside(options);
    const config::Section section(outside.scopes(), "config");
    const config::Value* root = section.root().find("environments_root");
    return root == nullptr ? outside.scopes().home.data / "environments" : section.path(*root);
}

bool is_environment_name(std::string_view name) {
    const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    return !name.empty() && is_word(name.front()) &&
           std::ranges::all_of(name, [&](char c) { return is_word(c) || c == '-' || c == '/'; });
}

std::vector<std::string> environment_names(const fs::path& root) {
    std::vector<std::string> names;
    std::error_code ignored;
    for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                                ignored);
         entry != fs::recursive_directory_iterator(); entry.increment(ignored)) {
        const std::string name = entry->path().lexically_relative(root);
        const bool is_valid = is_environment_name(name);
        const bool is_one = is_valid && fs::exists(entry->path() / env::manifest_name, ignored);
        if (is_one) names.push_back(name);
        if (is_one || !is_valid) entry.disable_recursion_pending();  // views and sources are large
    }
    std::ranges::sort(names);
    return names;
}

fs::path environment_folder(const Context& context, const std::string& name_or_folder) {
    const std::string& name = name_or_folder;
    if (is_environment_name(name)) {
        const fs::path root = environments_root(context);
        if (fs::exists(root / name / env::manifest_name)) return root / name;
        if (!fs::exists(name)) {
            const auto names = environment_names(root);
            if (const auto guess = did_you_mean(name, {names.begin(), names.end()}); !guess.empty())
                throw Error(fmt::format("there is no environment '{}'", name), guess);
        }
    }
    return name;
}

env::Environment find_environment(const Context& context, const std::string& name_or_folder) {
    return env::Environment::open(name_or_folder, environment_folder(context, name_or_folder));
}

std::string environment_name(const Context& context, const fs::path& folder) {
    const std::string name = folder.lexically_relative(environments_root(context));
    return is_environment_name(name) ? name : folder.string();
}

}  // namespace weft::cli
