#include "cli/environment_edit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "cli/after_change.hpp"
#include "cli/concretizing.hpp"
#include "cli/environments.hpp"
#include "config/place.hpp"
#include "config/section.hpp"
#include "config/when.hpp"
#include "config/yaml.hpp"
#include "env/develop.hpp"
#include "env/manifest.hpp"
#include "env/view_settings.hpp"
#include "solve/request.hpp"

namespace weft::cli {
namespace {

using config::Document;
using config::Value;

bool is_plain_spec(const Value& item) {
    return item.is(Value::Kind::scalar) && !item.scalar.starts_with('$');
}

FileLock wait_for_turn(const env::Environment& environment) {
    return FileLock::wait_for(environment.state_folder() / "lock", LockMode::exclusive,
                              "finish with " + environment.name);
}

// Those under `include_concrete`, and those whose spack.lock is under `include`.
std::vector<std::pair<fs::path, Value>> included_folders(Context& context) {
    const Value& manifest = context.required_environment().manifest;
    const config::Section paths(context.scopes(), "include_concrete");
    std::vector<std::pair<fs::path, Value>> folders;
    for (const Value& entry : paths.root().elements()) {
        const fs::path path = paths.path(entry);
        folders.emplace_back(path.filename() == env::lock_name ? path.parent_path() : path, entry);
    }
    const Value* includes = manifest.find("include");
    for (const Value& entry : includes ? includes->one_or_more() : std::vector<Value>()) {
        const bool is_plain = !entry.is(Value::Kind::map);
        const Value* path = is_plain ? &entry : entry.find("path");
        if (path == nullptr || fs::path(path->scalar).filename() != env::lock_name) continue;
        const Value* when = is_plain ? nullptr : entry.find("when");
        const Value* optional = is_plain ? nullptr : entry.find("optional");
        if (when != nullptr && !config::holds(*when)) continue;
        if (optional != nullptr && optional->boolean() && !fs::exists(paths.path(*path))) continue;
        folders.emplace_back(paths.path(*path).parent_path(), *path);
    }
    return folders;
}

// One that is gone stays as the old lock has it, so that a lock is enough on another machine.
std::map<std::string, std::vector<env::Root>> read_included(Context& context, env::Lock& old) {
    std::map<std::string, std::vector<env::Root>> included;
    for (const auto& [folder, entry] : included_folders(context)) {
        if (fs::exists(folder / env::lock_name)) {
            included[folder] = env::read_lock(folder / env::lock_name);
        } else if (!included.insert(old.included.extract(folder)).inserted) {
            throw entry.error(fmt::format("there is no {}", (folder / env::lock_name).native()),
                              "concretize that environment first");
        }
    }
    return included;
}

}  // namespace

EnvironmentEdit::EnvironmentEdit(Context& context)
    : context_(context), turn_(wait_for_turn(context.required_environment())) {
    reread();
    env::read_views(context_.scopes(), context.required_environment());  // a mistake stops us now
    lock_ = env::Lock::read(context.required_environment().lock_file());
}

void EnvironmentEdit::reread() {
    context_ = Context(context_.options());
}

bool EnvironmentEdit::change_manifest(const std::function<bool(Document&)>& change) {
    const fs::path file = context_.required_environment().manifest_file();
    const bool changed = config::edit_section(file, "specs", [&](Document& document) {
        document.start_paths_at({"spack"});  // even in an empty file
        return change(document);
    });
    if (changed) reread();
    return changed;
}

void EnvironmentEdit::replace_lock(env::Lock lock) {
    lock.write(context_.required_environment().lock_file());
    lock_ = std::move(lock);
}

std::size_t EnvironmentEdit::unlock(const std::function<bool(const env::Root&)>& is_doomed) {
    env::Lock rest = lock_;
    const std::size_t count = std::erase_if(rest.roots, is_doomed);
    if (count > 0) replace_lock(std::move(rest));
    return count;
}

std::size_t EnvironmentEdit::unlock_unwanted() {
    const auto groups = groups_in(context_);
    return unlock([&](const env::Root& root) {
        const auto group = std::ranges::find(groups, root.group, &env::Group::name);
        return group == groups.end() ||
               std::ranges::count(group->specs, root.wanted, &env::Wanted::spec) == 0;
    });
}

void EnvironmentEdit::finish() {
    after_change(context_, lock_.all());
}

std::vector<env::Group> groups_in(Context& context) {
    auto groups = env::groups_of(context.required_environment().manifest, context.scopes());
    for (env::Group& group : groups) {
        for (env::Wanted& wanted : group.specs)
            wanted.spec = solve::expand_toolchains(std::move(wanted.spec), context.toolchains());
    }
    return groups;
}

env::Lock completed(Context& context, std::vector<env::Group> groups, env::Lock old,
                    const SolveOptions& options) {
    const auto developed = env::read_develop(context.scopes());
    std::erase_if(old.roots, [&](const auto& root) { return env::predates(root.node, developed); });
    env::Lock lock{.included = read_included(context, old),
                   .compiler_labels = std::move(old.compiler_labels)};

    // To the solver, each included root is a locked group that all the others need.
    std::vector<env::Group> all;
    for (const auto& [folder, roots] : lock.included) {
        for (const env::Root& root : roots) {
            const std::string name = fmt::format("{}/{}", folder, all.size());
            all.push_back({name, {{root.wanted, {folder}}}});
            old.roots.push_back({root.wanted, name, root.node});
            for (env::Group& group : groups) group.needs.push_back(name);
        }
    }
    const std::ptrdiff_t borrowed = std::ssize(all);
    std::ranges::move(groups, std::back_inserter(all));
    lock.roots = concretize_groups(context, all, old.roots, options);
    lock.roots.erase(lock.roots.begin(), lock.roots.begin() + borrowed);
    return lock;
}

bool add_to_list(Document& manifest, const Document::Path& path,
                 const std::vector<spec::Spec>& specs) {
    bool changed = false;
    for (const spec::Spec& spec : specs) {
        const auto is_it = [&](const Value& item) {
            return is_plain_spec(item) && config::spec_of(item) == spec;
        };
        const Value* list = manifest.find(path);
        if (list != nullptr && std::ranges::any_of(list->elements(), is_it)) {
            info(fmt::format("{} is in {} already", spec.str(), path.back()));
            continue;
        }
        manifest.insert(path, Value::of(spec.str()), Document::End::back);
        info(fmt::format("added {} to {}", spec.str(), path.back()));
        changed = true;
    }
    return changed;
}

std::vector<std::string> remove_from_list(Document& manifest, const std::string& name,
                                          const std::function<bool(const spec::Spec&)>& matches) {
    std::vector<std::string> removed;
    for (const Document::Path& path : lists_named(manifest, name)) {
        if (manifest.find(path) == nullptr) continue;
        for (std::size_t i = manifest.find(path)->elements().size(); i-- > 0;) {
            const Value& item = manifest.find(path)->items[i];
            if (matches && !(is_plain_spec(item) && matches(config::spec_of(item)))) continue;
            removed.push_back(config::print_yaml(item, true));
            manifest.erase(path, i);
        }
        // Spack takes no key without a value.
        if (const Value* rest = manifest.find(path); rest->is(Value::Kind::null))
            manifest.set(path, Value::list());
    }
    return removed;
}

std::vector<Document::Path> lists_named(const Document& manifest, const std::string& name) {
    if (name == "specs") return {{name}};
    std::vector<Document::Path> paths;
    const Value* definitions = manifest.find({"definitions"});
    for (std::size_t i = 0; definitions != nullptr && i < definitions->elements().size(); ++i) {
        const Document::Path path{"definitions", std::to_string(i), name};
        const Value* when = definitions->items[i].find("when");
        if (manifest.find(path) != nullptr && (when == nullptr || config::holds(*when)))
            paths.push_back(path);
    }
    if (paths.empty()) throw Error(fmt::format("spack.yaml defines no list '{}' here", name));
    return paths;
}

}  // namespace weft::cli
