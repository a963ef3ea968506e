#include "env/develop.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "config/section.hpp"

namespace weft::env {

std::vector<Developed> read_develop(const config::Scopes& scopes) {
    const config::Section section(scopes, "develop");
    std::vector<Developed> developed;
    for (const config::Value& entry : section.root().entries()) {
        config::refuse_unknown_keys(entry, {"spec", "path"});
        const config::Value& written = entry.required("spec");
        spec::Spec spec = config::spec_of(written);
        if (spec.name != entry.key)
            throw written.error(fmt::format("this spec must start with '{}'", entry.key));
        const config::Value* path = entry.find("path");
        const auto folder =
            normal_path(scopes.home.environment / (path ? section.expanded(*path) : entry.key));
        spec.constrain({.variants = {{"dev_path", {folder}}}});
        developed.push_back({std::move(spec), written.origin()});
    }
    return developed;
}

void require_developed(const std::vector<Developed>& developed, config::Packages& packages) {
    using Kind = config::Requirement::Kind;
    const auto is_hard = [](const config::Requirement& each) {
        return each.kind == Kind::one_of || each.kind == Kind::any_of;
    };
    for (const auto& [spec, origin] : developed) {
        // A package's own `require` replaces that of `all`, so join the one that is in force.
        auto& own = packages.named[spec.name].requirements;
        auto& in_force = std::ranges::any_of(own, is_hard) ? own : packages.all.requirements;
        in_force.insert(in_force.begin(),
                        {.alternatives = {spec}, .when = {.name = spec.name}, .origin = origin});
    }
}

bool predates(const spec::NodePtr& root, const std::vector<Developed>& developed) {
    if (developed.empty()) return false;
    return std::ranges::any_of(spec::postorder({root}), [&](const spec::NodePtr& node) {
        return std::ranges::any_of(developed, [&](const Developed& each) {
            return each.spec.name == node->name && !node->satisfies(each.spec);
        });
    });
}

}  // namespace weft::env
