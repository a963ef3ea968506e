// The store as an environment sees it: only what it has locked.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "cli/context/context.hpp"
#include "env/environment.hpp"
#include "env/lock.hpp"
#include "store/store.hpp"

namespace weft::cli {

using Hashes = std::set<std::string, std::less<>>;

// Of the roots and all below them through edges of `types`.
Hashes hashes_below(const std::vector<env::Root>& roots, spec::DepTypes types = spec::dep::all);

// Outside an environment, all installs. Sorted.
std::vector<store::Install> visible_installs(Context& context);

// As their namesakes in installed.hpp, among those.
std::vector<store::Install> some_installs(Context& context, const spec::Spec& wanted);
store::Install one_install(Context& context, const spec::Spec& wanted,
                           const std::string& advice = {});

// For commands that change nothing: the environment's matches if it has any, and else the store's.
std::vector<store::Install> nearest_installs(Context& context, const spec::Spec& wanted);
store::Install nearest_install(Context& context, const spec::Spec& wanted,
                               const std::string& advice = {});
// The same for each spec in `words`; with no words, those that are visible.
std::vector<store::Install> installs_named(Context& context, const std::vector<std::string>& words);

// Drops the installs that are in none of these roots' graphs.
void keep_below(const std::vector<env::Root>& roots, std::vector<store::Install>& installs);

// A spec of the manifest as its lock has it: with toolchains written out, as by Spack.
spec::Spec as_locked(Context& context, spec::Spec written);

// What the environment asks for, in that form.
std::vector<env::Group> groups_in(Context& context);

// Each spec of the manifest, with no node unless `lock` has it; then the included roots.
std::vector<env::Root> manifest_roots(Context& context, const env::Lock& lock);

// Those of `roots` that are in no group with `explicit: false`.
std::vector<env::Root> explicit_roots(const env::Environment& environment,
                                      std::vector<env::Root> roots);

}  // namespace weft::cli
