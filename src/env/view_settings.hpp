// The sections `view` and `env_vars`: what an environment offers to a shell.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "config/scopes.hpp"
#include "env/changes.hpp"
#include "env/environment.hpp"
#include "spec/node.hpp"

namespace weft::env {

constexpr const char* default_view = "default";

enum class LinkType : std::uint8_t { symlink, hardlink, copy };

struct ViewSettings {
    struct Projection {
        spec::Spec when;  // empty for `all`, which comes last
        std::string pattern;
    };

    std::string name = default_view;
    std::filesystem::path root;
    std::vector<spec::Spec> select;
    std::vector<spec::Spec> exclude;
    std::vector<std::string> groups;  // none means all
    std::vector<Projection> projections;
    spec::DepTypes follow = spec::dep::link | spec::dep::run;
    LinkType link_type = LinkType::symlink;
    bool link_dirs = true;

    [[nodiscard]] std::string str() const;  // differs if the view may
};

// Each throws an Error with the place of a mistake.
std::vector<ViewSettings> read_views(const config::Scopes& scopes, const Environment& environment);
std::vector<Change> read_env_vars(const config::Scopes& scopes);

}  // namespace weft::env
