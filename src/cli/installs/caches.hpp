// What the commands that use binary caches share.
#pragma once

#include <string>
#include <vector>

#include "cache/publish.hpp"
#include "config/mirrors.hpp"

namespace weft::cli {

class Context;

cache::Keyring keyring_of(Context& context);

// A configured mirror by its name, or else one at this folder or URL.
config::Mirror mirror_named(Context& context, const std::string& text);

struct PushRequest {
    std::optional<bool> is_signed;  // by default, as the mirror says
    std::string key;
    bool is_private = false;  // so it may hold what recipes keep out of public caches
    bool update_index = false;
    cache::PushOptions options{.jobs = 0};
};

// `nodes` are installed, and come dependencies first. Throws an Error, after all the rest, if some
// could not be pushed.
void push_to(Context& context, const config::Mirror& mirror, std::vector<spec::NodePtr> nodes,
             PushRequest request);
void update_index_of(Context& context, const config::Mirror& mirror);

// To the mirrors that have `autopush`. A failure is a warning: the installs are sound.
void autopush(Context& context, const std::vector<spec::NodePtr>& built);

}  // namespace weft::cli
