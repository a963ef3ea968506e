// The views of the environment that a command works in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "env/view.hpp"

namespace weft::cli {

class Context;

std::vector<env::View> views_of(Context& context);
// Without a name, the default one, if there is one. Throws an Error for a name that none has.
std::optional<env::View> chosen_view(Context& context, const std::optional<std::string>& name);
env::ViewHooks view_hooks(Context& context);

std::vector<env::Change> regenerate_view(Context& context, const env::View& view);
void regenerate_views(Context& context);

}  // namespace weft::cli
