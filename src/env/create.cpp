#include "env/create.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "config/document.hpp"
#include "config/section.hpp"
#include "config/solver_settings.hpp"
#include "config/yaml.hpp"
#include "env/environment.hpp"
#include "env/lock.hpp"
#include "env/manifest.hpp"

namespace weft::env {
namespace {

using config::Document;
using config::Value;

std::string empty_manifest(const config::Concretizer& settings) {
    const char* unify = settings.unify ? "true" : "false";
    return fmt::format(
        "# An environment: what to install, and any settings of its own.\n"
        "spack:\n  specs: []\n  view: true\n  concretizer:\n    unify: {}\n",
        settings.unify_when_possible ? "when_possible" : unify);
}

Value specs_of(const Lock& lock) {
    Value specs = Value::list();
    for (const Root& root : lock.roots) {
        Value* list = &specs;
        if (root.group != default_group) {
            auto group = std::ranges::find_if(specs.items, [&](const Value& entry) {
                return entry.is(Value::Kind::map) && entry.items.front().scalar == root.group;
            });
            if (group == specs.items.end()) {
                group = specs.items.insert(group, Value::map({Value::of(root.group).named("group"),
                                                              Value::list().named("specs")}));
            }
            list = &group->items.back();
        }
        list->items.push_back(Value::of(root.wanted.str()));
    }
    return specs;
}

// The path that `written` means from the folder `from`; empty unless it is a relative one.
fs::path if_relative(const Value* written, const fs::path& from) {
    if (written == nullptr || !written->is(Value::Kind::scalar)) return {};
    const std::string& text = written->scalar;
    if (text.find_first_of("/~$") == 0 || text.find("://") != std::string::npos) return {};
    return (from / text).lexically_normal();
}

// Includes, repositories and developed sources stay where they are, so their paths must change.
void make_paths_absolute(Document& manifest, const fs::path& from) {
    const auto anchor = [&](const Document::Path& path) {
        if (const fs::path whole = if_relative(manifest.find(path), from); !whole.empty())
            manifest.set(path, Value::of(whole));
    };
    const auto entries = [&](const char* key) {
        const Value* map = manifest.find({key});
        return map && map->is(Value::Kind::map) ? map->items : std::vector<Value>();
    };
    for (const Value& repo : entries("repos")) anchor({"repos", repo.key});
    for (const Value& package : entries("develop")) {
        if (package.find("path") == nullptr)
            manifest.set({"develop", package.key, "path"}, Value::of(package.key));
        anchor({"develop", package.key, "path"});
    }
    for (const char* key : {"include", "include_concrete", "repos"}) {
        const Value* written = manifest.find({key});
        if (written == nullptr || !written->is(Value::Kind::list)) continue;
        Value list = *written;
        for (Value& entry : list.items) {
            const auto inner = std::ranges::find(entry.items, "path", &Value::key);
            Value& path = inner == entry.items.end() ? entry : *inner;
            if (const fs::path whole = if_relative(&path, from); !whole.empty())
                path.scalar = whole;
        }
        if (list != *written) manifest.set({key}, std::move(list));
    }
}

}  // namespace

void create(const fs::path& folder, const Seed& seed, const config::Scopes& scopes) {
    if (fs::exists(folder / manifest_name))
        throw Error(fmt::format("there is an environment in {} already", folder.native()));
    const fs::path source = seed.source.empty() ? fs::path() : fs::absolute(seed.source);
    const bool is_folder = fs::is_directory(source);
    const bool is_lock =
        !is_folder && (source.extension() == ".lock" || source.extension() == ".json");
    const fs::path old_manifest = is_lock ? "" : is_folder ? source / manifest_name : source;
    const fs::path old_lock = is_lock ? source : is_folder ? source / lock_name : "";
    const Lock lock = old_lock.empty() ? Lock() : Lock::read(old_lock);

    const bool is_copy = !old_manifest.empty();
    Document manifest(
        is_copy ? read_file(old_manifest) : empty_manifest(config::read_concretizer(scopes)),
        is_copy ? old_manifest : folder / manifest_name);
    check_manifest(config::section_of(manifest.root(), "spack"));
    manifest.start_paths_at({"spack"});
    if (is_copy && !seed.keep_relative) make_paths_absolute(manifest, old_manifest.parent_path());
    std::vector<std::string> included = seed.included;
    if (is_lock) {
        if (!lock.roots.empty()) manifest.set({"specs"}, specs_of(lock));
        for (const auto& other : lock.included) included.push_back(other.first);
    }
    for (const fs::path other : included)
        manifest.insert({"include"}, Value::of(other / lock_name), Document::End::back);
    if (!seed.view.empty()) manifest.set({"view"}, Value::of(seed.view));

    if (fs::exists(old_lock)) write_file(folder / lock_name, read_file(old_lock), Durable::yes);
    write_file(folder / manifest_name, manifest.text(), Durable::yes);
}

}  // namespace weft::env
