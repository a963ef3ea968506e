#include "config/from_spack.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/digest.hpp"
#include "base/file.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "config/catalog.hpp"
#include "config/place.hpp"
#include "config/section.hpp"
#include "config/variables.hpp"
#include "host/host.hpp"

namespace weft::config {
namespace {

using Kind = Value::Kind;

// Settings that say where to write. `*` is any key.
constexpr std::string_view written_places =
    "config:build_stage config:environments_root config:install_tree:root config:misc_cache "
    "config:module_roots config:source_cache config:test_stage modules:*:roots";

// Settings that may be a relative path.
constexpr std::string_view relative_places =
    "config:template_dirs mirrors:* mirrors:*:url mirrors:*:fetch mirrors:*:fetch:url "
    "mirrors:*:push mirrors:*:push:url packages:*:externals:prefix repos repos:* "
    "repos:*:destination upstreams:*:install_tree upstreams:*:modules:*";

bool matches(std::string_view patterns, const Document::Path& path) {
    return std::ranges::any_of(split_words(patterns), [&](std::string_view pattern) {
        return std::ranges::equal(split(pattern, ':'), path, [](auto wanted, const auto& key) {
            return wanted == "*" || wanted == key;
        });
    });
}

fs::path folder_from(const char* variable, const char* usual) {
    return fs::absolute(expand_variables(get_env(variable).value_or(usual), {}).text);
}

std::vector<Scope> scopes_of_spack(const fs::path& root) {
    const fs::path own = root / "etc/spack";
    // From 1.1 on, this file names the other scopes.
    if (!root.empty() && fs::exists(own / "include.yaml") && fs::exists(own / "defaults/base"))
        return {{"spack", own}};
    const bool local = std::getenv("SPACK_DISABLE_LOCAL_CONFIG") == nullptr;
    std::vector<Scope> list;
    const auto add = [&](const std::string& name, const fs::path& folder) {
        list.push_back({name, folder});
        list.push_back({name, folder / host::Host::detect().platform});
    };
    if (local) add("system", folder_from("SPACK_SYSTEM_CONFIG_PATH", "/etc/spack"));
    if (!root.empty()) add("site", own);
    if (local) add("user", folder_from("SPACK_USER_CONFIG_PATH", "~/.spack"));
    return list;
}

class Copier {
public:
    explicit Copier(Home spack) : spack_(std::move(spack)) {}

    SpackCopy take() { return std::move(copy_); }

    void add(const fs::path& from, Value sections) {
        if (adapt(sections, {}) && !sections.items.empty())
            copy_.parts.push_back({from, std::move(sections)});
    }

private:
    // False if nothing of `value` is to be kept.
    bool adapt(Value& value, Document::Path path) {
        if (!value.key.empty()) path.push_back(value.key);
        const bool old_tree = value.is(Kind::scalar) && matches("config:install_tree", path);
        if (old_tree || matches(written_places, path)) {
            copy_.left_out.push_back(value.origin().str() + ": " + join(path, ":"));
            return false;
        }
        if (value.is(Kind::scalar)) anchor(value, matches(relative_places, path));
        if (value.items.empty()) return true;
        std::vector<Value> kept;
        for (Value& item : value.items) {
            if (adapt(item, path)) kept.push_back(std::move(item));
        }
        value.items = std::move(kept);
        if (value.is(Kind::map) && matches("repos:*", path)) use_clone(value);
        return !value.items.empty();
    }

    void anchor(Value& value, bool is_path) const {
        const std::string lower = replace_all(to_lower(value.scalar), "${", "$");
        if (lower.find("$spack") != std::string::npos ||
            lower.find("$user_cache_path") != std::string::npos) {
            const Expansion whole = expand_variables(value.scalar, spack_);
            if (spack_.data.empty() && lower.find("$spack/") != std::string::npos) {
                throw value.error("weft does not know what $spack is here",
                                  "name Spack's folder, or set SPACK_ROOT");
            }
            if (whole.unset.empty()) value.scalar = whole.text;
        }
        const bool relative =
            value.scalar.find_first_of("/$~") != 0 && value.scalar.find(":/") == std::string::npos;
        if (is_path && relative)
            value.scalar = (value.source->file.parent_path() / value.scalar).lexically_normal();
    }

    // weft reads a clone of Spack's as it stands, and makes a missing one in a folder of its own.
    void use_clone(Value& repo) const {
        fs::path clone;
        if (const Value* given = repo.find("destination")) {
            clone = expand_variables(given->text(), spack_).text;
        } else if (const Value* url = repo.find("git")) {
            const std::string name = base32(Hasher(Algorithm::sha1).update(url->text()).finish());
            clone = spack_.cache / "package_repos" / name.substr(name.size() - 7);
        }
        std::erase_if(repo.items, [](const Value& entry) { return entry.key == "destination"; });
        if (!clone.empty() && fs::exists(clone / ".git"))
            repo.items.push_back(Value::of(clone).named("destination"));
    }

    Home spack_;
    SpackCopy copy_;
};

// Of Spack's defaults, weft lacks only its recipes.
Value default_repos(const fs::path& root) {
    for (const char* folder : {"etc/spack/defaults/base", "etc/spack/defaults"}) {
        Value repos = root.empty() ? Value() : part_of({"defaults", root / folder}, "repos");
        if (!repos.is(Kind::null)) return Value::map({std::move(repos)});
    }
    return {};
}

}  // namespace

SpackCopy copy_spack_settings(const fs::path& root, const FetchInclude& fetch, const Home& own) {
    // Remote includes are kept in the cache, which therefore stays weft's while they are read.
    Scopes scopes{.home = {.data = root, .cache = own.cache}, .list = scopes_of_spack(root)};
    add_includes(scopes, fetch);
    Copier copier({.data = root, .cache = folder_from("SPACK_USER_CACHE_PATH", "~/.spack")});
    copier.add({}, default_repos(root));
    for (const Scope& scope : scopes.list) {
        Value sections = Value::map();
        for (const std::string_view name : section_names()) {
            if (name == "include" || name == "bootstrap") continue;  // followed; Spack's own
            Value part = part_of(scope, std::string(name));
            if (!part.is(Kind::null)) sections.items.push_back(std::move(part));
        }
        copier.add(place_of(scope), std::move(sections));
    }
    return copier.take();
}

}  // namespace weft::config
