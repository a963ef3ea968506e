#include "config/place.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/lock.hpp"
#include "config/section.hpp"

namespace weft::config {

const Scope& scope_named(const Scopes& scopes, const std::string& name) {
    const auto is_meant = [&](const Scope& scope) {
        if (name.empty()) return scope.name == "env" || scope.name == "user";
        return scope.name == name;
    };
    const auto found = std::find_if(scopes.list.rbegin(), scopes.list.rend(), is_meant);
    if (found != scopes.list.rend()) return *found;
    if (name.starts_with("env:")) return scope_named(scopes, "env");  // Spack adds its name
    throw Error(fmt::format("there is no scope '{}'", name), "`weft config scopes` names them");
}

fs::path place_of(const Scope& scope) {
    return scope.file.empty() ? scope.folder : scope.file;
}

fs::path file_of(const fs::path& place, const std::string& section) {
    if (!place.has_parent_path())
        throw Error(
            fmt::format("what {} sets is in no file, so weft cannot change it", place.native()));
    return fs::is_regular_file(place) ? place : place / (section + ".yaml");
}

bool edit_section(const fs::path& place, const std::string& section,
                  const std::function<bool(Document&)>& change) {
    const fs::path named = file_of(place, section);
    const auto lock = FileLock::acquire(named.parent_path() / ".lock", LockMode::exclusive);
    // A link, as into a repository of dotfiles, stays a link.
    const fs::path file = fs::weakly_canonical(named);
    const auto before = read_file_if_exists(file);
    Document document(before.value_or(""), file);
    if (named != place) {
        section_of(document.root(), section);
    } else if (document.find({"spack"}) != nullptr) {
        document.start_paths_at({"spack"});
    }
    if (!change(document)) return false;

    if (before) {
        write_file(file, document.text(), fs::status(file).permissions(), Durable::yes);
    } else {
        write_file(file, document.text(), Durable::yes);
    }
    return true;
}

}  // namespace weft::config
