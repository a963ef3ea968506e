#include "doctor/prefix.hpp"

#include <glob.h>

#include <array>
#include <span>

#include "base/file.hpp"
#include "base/text.hpp"

namespace weft::doctor {
namespace {

constexpr std::string_view any_lib = "$lib";
constexpr std::array library_folders{"lib", "lib64", "lib/*-linux-gnu", "targets/*/lib"};

std::string without_wildcards(std::string_view path) {
    std::string escaped;
    for (const char letter : path) {
        if (std::string_view("\\*?[").find(letter) != std::string_view::npos) escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

void add_matches(const std::string& pattern, std::vector<fs::path>& files) {
    glob_t found{};
    if (::glob(pattern.c_str(), 0, nullptr, &found) == 0) {
        for (const char* file : std::span(found.gl_pathv, found.gl_pathc)) {
            std::error_code dangling;
            if (fs::exists(file, dangling)) files.emplace_back(file);
        }
    }
    ::globfree(&found);
}

}  // namespace

std::vector<fs::path> files_matching(const fs::path& prefix, std::string_view pattern) {
    std::vector<fs::path> files;
    if (prefix.empty() && !pattern.starts_with('/')) return files;
    const fs::path root = without_wildcards(prefix.native());
    if (!pattern.starts_with(any_lib)) {
        add_matches(root / pattern, files);
        return files;
    }
    for (const char* folder : library_folders)
        add_matches((root / folder).native() + std::string(pattern.substr(any_lib.size())), files);
    return files;
}

Environ environment_for(const Subject& subject) {
    Environ variables = current_environ();
    variables["LC_ALL"] = "C";
    if (!subject.node->external || subject.prefix == "/usr" || subject.prefix == "/")
        return variables;
    std::vector<std::string> folders;
    for (const fs::path& folder : files_matching(subject.prefix, any_lib))
        folders.push_back(folder);
    if (const auto present = get_env("LD_LIBRARY_PATH")) folders.push_back(*present);
    if (!folders.empty()) variables["LD_LIBRARY_PATH"] = join(folders, ":");
    return variables;
}

}  // namespace weft::doctor
