#include "config/check.hpp"

#include "config/build_rules.hpp"
#include "config/defaults.hpp"
#include "config/install_tree.hpp"
#include "config/legacy.hpp"
#include "config/mirrors.hpp"
#include "config/modules.hpp"
#include "config/sandbox.hpp"
#include "config/section.hpp"
#include "config/settings.hpp"
#include "config/slurm.hpp"
#include "config/solver_settings.hpp"
#include "config/source_archive.hpp"

namespace weft::config {

void check_section(const Scopes& scopes, const std::string& section) {
    if (section == "compilers") static_cast<void>(legacy_compilers(scopes));
    if (section == "concretizer") read_concretizer(scopes);
    if (section == "config") read_settings(scopes);
    if (section == "config") read_build_rules(scopes);
    if (section == "config") read_install_tree(scopes);
    if (section == "config") read_slurm(scopes);
    if (section == "config") read_source_archive(scopes);
    if (section == "config") read_sandbox(scopes);
    if (section == "mirrors") read_mirrors(scopes);
    if (section == "packages") read_packages(scopes);
    if (section == "packages") read_permissions(scopes);
    if (section == "repos") read_repos(scopes);
    if (section == "toolchains") read_toolchains(scopes);
    if (section == "upstreams") read_upstreams(scopes);
}

Value defaults_of(const Scopes& scopes, const std::string& section) {
    if (section == "concretizer") return default_concretizer();
    if (section == "modules") return modules_section({.home = scopes.home}).root();
    if (section == "packages") return default_packages();
    if (section == "repos") return Value::map({Value::of(scopes.embedded_repo).named("weft")});
    if (section != "config") return {};
    const Settings usual = read_settings({.home = scopes.home});
    return Value::map({
        Value::map({Value::of(usual.install_root).named("root")}).named("install_tree"),
        Value::list({Value::of(usual.build_stage.front())}).named("build_stage"),
        Value::of(usual.test_stage).named("test_stage"),
        Value::of(usual.source_cache).named("source_cache"),
        Value::of(usual.misc_cache).named("misc_cache"),
        Value::of(std::to_string(usual.build_jobs)).named("build_jobs"),
        Value::of(std::to_string(usual.connect_timeout)).named("connect_timeout"),
    });
}

}  // namespace weft::config
