#include "cli/environments/edit.hpp"

#include <algorithm>

#include "base/file.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/environments/views.hpp"
#include "config/place.hpp"
#include "env/view_settings.hpp"

namespace weft::cli {
namespace {

using config::Document;

FileLock wait_for_turn(const env::Environment& environment) {
    return FileLock::wait_for(environment.state_folder() / "lock", LockMode::exclusive,
                              "finish with " + environment.name);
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
    regenerate_views(context_);
}

}  // namespace weft::cli
