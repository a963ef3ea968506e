#include <set>

#include "base/layout.hpp"
#include "base/terminal.hpp"
#include "cli/context.hpp"
#include "config/settings.hpp"
#include "config/solver_settings.hpp"
#include "host/host.hpp"

namespace weft::cli {

const host::Host& Context::host() {
    return once(host_, host::Host::detect);
}

const config::Scopes& Context::scopes() {
    return once(scopes_, [&] {
        auto scopes = config::Scopes::standard(config::Home::from_environment(), options_.scopes);
        scopes.embedded_repo = layout().recipes() / "spack_repo/weft";
        scopes.warn = [said = std::set<std::string>()](const std::string& message) mutable {
            if (said.insert(message).second) warn(message);  // a section may be read twice
        };
        scopes.pass_over("include.yaml", "name each included folder with -C");
        return scopes;
    });
}

const config::Settings& Context::settings() {
    return once(settings_, [&] { return config::read_settings(scopes()); });
}

const std::vector<config::Repo>& Context::repos() {
    return once(repos_, [&] { return config::read_repos(scopes()); });
}

const std::vector<config::Mirror>& Context::mirrors() {
    return once(mirrors_, [&] { return config::read_mirrors(scopes()); });
}

const config::Concretizer& Context::concretizer() {
    return once(concretizer_, [&] {
        auto concretizer = config::read_concretizer(scopes());
        concretizer.allow_deprecated = settings().deprecated;
        return concretizer;
    });
}

const config::Toolchains& Context::toolchains() {
    return once(toolchains_, [&] { return config::read_toolchains(scopes()); });
}

}  // namespace weft::cli
