#include "store/manifest.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <set>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "store/layout.hpp"

namespace weft::store {
namespace {

constexpr std::string_view manifest_start = "weft manifest ";
constexpr int manifest_version = 1;
constexpr const char* closed = "? -";

using Entries = std::map<std::string, std::string>;  // "KIND DIGEST" by name

fs::path manifest_file(const fs::path& prefix) {
    return prefix / own_folder / "manifest";
}

std::string describe(const fs::path& path) {
    struct stat status {};
    if (::lstat(path.c_str(), &status) != 0) return closed;
    if (S_ISDIR(status.st_mode)) return ::access(path.c_str(), R_OK | X_OK) == 0 ? "d -" : closed;
    if (S_ISLNK(status.st_mode)) return "l " + base32(sha256(fs::read_symlink(path).native()));
    if (!S_ISREG(status.st_mode)) return "s -";
    try {
        return ((status.st_mode & 0111) != 0 ? "x " : "f ") + base32(digest_file(path));
    } catch (const Error&) {
        return closed;
    }
}

// Python writes to its folders of compiled modules whenever it may.
void survey(const fs::path& folder, const std::string& above, Entries& entries) {
    for (const auto& entry : fs::directory_iterator(folder)) {
        const std::string name = above + entry.path().filename().native();
        if (name == own_folder || entry.path().filename() == "__pycache__") continue;
        if ((entries[name] = describe(entry.path())) == "d -")
            survey(entry.path(), name + '/', entries);
    }
}

std::optional<Entries> parse_manifest(std::string_view text, const fs::path& file) {
    const std::size_t end = text.find_last_of(std::string_view("\0\n", 2)) + 1;
    const auto [heading, body] = split_once(text.substr(0, end), '\n').value_or(std::pair{"", ""});
    if (!heading.starts_with(manifest_start)) return std::nullopt;
    const int version = std::atoi(std::string(heading.substr(manifest_start.size(), 9)).c_str());
    if (version > manifest_version) throw NewerFormat(file, version, manifest_version);
    if (text.substr(end) != base32(sha256(text.substr(0, end)))) return std::nullopt;
    Entries entries;
    for (const std::string_view line : split(body, '\0')) {
        if (const std::size_t gap = line.find(' ', 2); gap != std::string_view::npos)
            entries.emplace(line.substr(gap + 1), line.substr(0, gap));
    }
    return entries;
}

}  // namespace

void seal(const fs::path& prefix) {
    Entries entries;
    survey(prefix, "", entries);
    std::string text = fmt::format("{}{}\n", manifest_start, manifest_version);
    for (const auto& [name, description] : entries)
        text.append(fmt::format("{} {}", description, name)) += '\0';
    write_file(manifest_file(prefix), text + base32(sha256(text)));
    flush_tree(prefix);
}

std::optional<std::vector<Damage>> find_damage(const fs::path& prefix) {
    using enum Damage::Kind;
    const fs::path file = manifest_file(prefix);
    const auto text = read_file_if_exists(file);
    if (!text) return std::nullopt;
    const auto then = parse_manifest(*text, file);
    if (!then) return {{{changed, file.lexically_relative(prefix)}}};

    Entries all;
    survey(prefix, "", all);
    const Entries now = all;
    all.insert(then->begin(), then->end());
    std::vector<Damage> damage;
    std::set<std::string> faulty;
    for (const auto& [name, description] : all) {
        const auto old = then->find(name);
        if (old != then->end() && now.contains(name) && old->second == description) continue;
        // A folder stands for what is in it.
        faulty.insert(name);
        if (faulty.contains(fs::path(name).parent_path())) continue;
        damage.push_back({old == then->end()      ? added
                          : !now.contains(name)   ? missing
                          : description == closed ? unreadable
                                                  : changed,
                          name});
    }
    return damage;
}

}  // namespace weft::store
