#include "config/install_tree.hpp"

#include <fmt/core.h>
#include <grp.h>

#include <array>
#include <climits>
#include <set>

#include "base/file.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "config/legacy.hpp"
#include "config/section.hpp"

namespace weft::config {
namespace {

// `padded_length: true` leaves this much of the longest path for what lies below the padding.
constexpr int room_below_padding = 300;
constexpr const char* usual_projection =
    "{architecture.platform}-{architecture.target}/{name}-{version}-{hash}";

std::string projection_pattern(const Section& section, Value value) {
    constexpr std::array<std::pair<const char*, const char*>, 7> old_fields{{
        {"${ARCHITECTURE}", "{architecture}"},
        {"${COMPILERNAME}", "{compiler.name}"},
        {"${COMPILERVER}", "{compiler.version}"},
        {"${PACKAGE}", "{name}"},
        {"${VERSION}", "{version}"},
        {"${HASH}", "{hash}"},
        {"${HASH:", "{hash:"},
    }};
    value.scalar = value.text();
    for (const auto& [old, field] : old_fields)
        value.scalar = replace_all(value.scalar, old, field);
    std::string pattern = to_lower(section.expanded(value));
    if (pattern.empty() || pattern.starts_with('/'))
        throw value.mistyped("a path below the install tree's root");
    return pattern;
}

std::size_t read_padding(const Value& value) {
    if (value.text().find_first_of("0123456789") == std::string::npos)
        return value.boolean() ? PATH_MAX - room_below_padding : 0;
    const int length = value.integer(0);
    if (length > PATH_MAX - room_below_padding)
        throw value.mistyped(fmt::format("a length of at most {}", PATH_MAX - room_below_padding));
    return static_cast<std::size_t>(length);
}

std::size_t padding_of(const Section& section, const Value& tree) {
    const Value* length = tree.find("padded_length");
    const std::size_t padding = length != nullptr ? read_padding(*length) : 0;
    const Value* root = tree.find("root");
    const Value old = root != nullptr ? split_padding(*root).length : Value();
    if (old.is(Value::Kind::null)) return padding;
    section.warn(old, padding == 0 ? "'$padding' is read as 'padded_length'"
                                   : "weft ignores '$padding', since 'padded_length' is set");
    return padding == 0 ? read_padding(old) : padding;
}

void shorten_hashes(InstallTree& tree, const Value& length) {
    const auto field = fmt::format("{{hash:{}}}", length.integer(1));
    for (auto& projection : tree.projections) {
        const auto before =
            std::exchange(projection.pattern, replace_all(projection.pattern, "{hash}", field));
        if (projection.pattern != before) continue;
        throw length.error(
            fmt::format("the projection at {} has no {{hash}} to shorten", projection.where),
            "drop install_hash_length, and write " + field + " in projections");
    }
}

Permissions permissions_from(const Value* own, const Value* all) {
    const auto find = [&](std::string_view key) {
        const Value* value = own->find(key);
        return value == nullptr && all != nullptr ? all->find(key) : value;
    };
    const auto circle = [&](std::string_view key, std::size_t usual) {
        const Value* value = find(key);
        return value != nullptr ? value->choice({"user", "group", "world"}) : usual;
    };
    refuse_unknown_keys(*own, {"read", "write", "group"});
    const auto readers = circle("read", 2);
    const auto writers = circle("write", 0);
    if (writers > readers) throw own->error("more may write this package than may read it");

    constexpr std::array<unsigned, 3> to_read{0700, 0750, 0755};
    constexpr std::array<unsigned, 3> to_write{0200, 0220, 0222};
    Permissions permissions{to_read.at(readers) | to_write.at(writers)};
    if (const Value* group = find("group")) {
        permissions.group = group->text();
        permissions.where = group->where(group->at);
    }
    return permissions;
}

// Spack keeps its database below the padding, whose last folder is cut short or is one too long.
void add_stores_at(const fs::path& root, std::vector<fs::path>& stores) {
    std::error_code ignored;
    const bool is_wefts = fs::exists(root / ".weft", ignored);
    const bool is_spacks = fs::exists(root / ".spack-db/index.json", ignored);
    if (is_wefts || is_spacks) stores.push_back(root);
    if (is_spacks) return;
    constexpr std::string_view padding = "__spack_path_placeholder___";
    std::set<fs::path> below;
    for (const auto& entry : fs::directory_iterator(root, ignored)) {
        if (padding.starts_with(entry.path().filename().native()) && !entry.is_symlink(ignored))
            below.insert(entry.path());
    }
    for (const fs::path& folder : below) add_stores_at(folder, stores);
}

}  // namespace

InstallTree read_install_tree(const Scopes& scopes) {
    const Section section(scopes, "config");
    const Value& root = section.root();
    InstallTree tree;
    const Value* all = root.find("install_path_scheme");
    if (const Value* map = root.find("install_tree"); map != nullptr && map->is(Value::Kind::map)) {
        tree.padded_length = padding_of(section, *map);
        if (const Value* projections = map->find("projections")) {
            for (const Value& entry : projections->entries()) {
                if (entry.key == "all") {
                    all = &entry;
                    continue;
                }
                tree.projections.push_back({spec_in_key(entry), projection_pattern(section, entry),
                                            entry.where(entry.at)});
            }
        }
    }
    const Value* length = root.find("install_hash_length");
    if (all != nullptr) {
        tree.projections.push_back({{}, projection_pattern(section, *all), all->where(all->at)});
    } else if (length != nullptr) {
        tree.projections.push_back({{}, usual_projection, length->where(length->at)});
    }
    if (length != nullptr) shorten_hashes(tree, *length);
    if (const Value* allow = root.find("allow_sgid")) tree.allow_sgid = allow->boolean();
    return tree;
}

std::map<std::string, Permissions, std::less<>> read_permissions(const Scopes& scopes) {
    const Section section(scopes, "packages");
    const Value* all = section.root().find("all");
    if (all != nullptr) all = all->find("permissions");
    std::map<std::string, Permissions, std::less<>> result;
    for (const Value& package : section.root().entries()) {
        if (const Value* own = package.find("permissions"))
            result[package.key] = permissions_from(own, all);
    }
    return result;
}

std::optional<unsigned> group_id(const Permissions& permissions) {
    const std::string& name = permissions.group;
    if (name.empty()) return {};
    if (const group* found = ::getgrnam(name.c_str())) return found->gr_gid;
    if (const auto number = parse_number<unsigned>(name)) return number;
    throw Error(fmt::format("{}: this host has no group '{}'", permissions.where, name));
}

std::vector<fs::path> read_upstreams(const Scopes& scopes) {
    Section section(scopes, "upstreams");
    std::vector<fs::path> roots;
    for (const Value& entry : section.root().entries()) {
        section.check_keys(entry, {"install_tree", "modules"});
        const fs::path root = section.path(entry.required("install_tree"));
        const std::size_t before = roots.size();
        add_stores_at(root, roots);
        if (roots.size() > before) continue;
        section.warn(entry, fmt::format("weft ignores the upstream '{}': {} is no store of weft's "
                                        "or Spack's",
                                        entry.key, root.string()));
    }
    return roots;
}

std::vector<fs::path> read_upstream_module_roots(const Scopes& scopes, std::string_view kind) {
    Section section(scopes, "upstreams");
    std::vector<fs::path> roots;
    for (const Value& entry : section.root().entries()) {
        const Value* modules = entry.find("modules");
        if (modules == nullptr) continue;
        section.check_keys(*modules, {"tcl", "lmod"}, {"dotkit"});
        if (const Value* root = modules->find(kind)) roots.push_back(section.path(*root));
    }
    return roots;
}

}  // namespace weft::config
