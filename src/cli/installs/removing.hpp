// Taking installs out of the store, for `uninstall` and `gc`.
#pragma once

#include <functional>
#include <vector>

#include "store/store.hpp"

namespace weft::cli {

class Context;

constexpr spec::DepTypes needed_to_run = spec::dep::link | spec::dep::run;

// An upstream's do not count: it has its own record of all that they need.
std::vector<store::Install> own_dependents(const store::Store& store,
                                           const std::vector<store::Install>& doomed);
void require_none_upstream(const std::vector<store::Install>& doomed);

// Throws an Error that names the other installs that need one of `doomed`.
void require_no_dependents(const store::Store& store, const std::vector<store::Install>& doomed);

// Asks, as `confirm` does.
void confirm_uninstalling(const std::vector<store::Install>& doomed);

// Removes nothing if another weft is using one, or, without `force`, if another install needs one.
void remove_installs(Context& context, const std::vector<store::Install>& doomed, bool force);

// The installs that nothing needs now, if these nodes stay too.
using Unused = std::function<std::vector<store::Install>(const std::vector<spec::NodePtr>&)>;

// Those of `doomed` that another weft is using. Says that they are kept, in a line for each weft.
std::vector<spec::NodePtr> keep_those_in_use(const store::Store& store,
                                             const std::vector<spec::NodePtr>& doomed);

// Removes those of `doomed` that no other weft is using, and that are still unused once locked.
void remove_unused(Context& context, std::vector<spec::NodePtr> doomed, const Unused& unused);

}  // namespace weft::cli
