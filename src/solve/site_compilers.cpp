// The compilers at hand, what using one brings with it, and the targets that they can serve.
#include <fmt/core.h>

#include <algorithm>

#include "solve/request.hpp"
#include "solve/site.hpp"

namespace weft::solve {

void Site::find_compilers() {
    for (const std::string_view name : compiler_names_) {
        std::vector<spec::NodePtr> found = externals_.named(name);
        // An installed compiler serves even where nothing else may be reused.
        for (const spec::NodePtr& node : problem_.installed(name)) {
            if (node->external) continue;
            pin_with_dependencies(node);
            found.push_back(node);
        }
        for (const spec::NodePtr& compiler : found) {
            // Such a package may be there for its libraries alone.
            if (compiler->external &&
                compiler->external->extra_attributes.find("\"compilers\"") == std::string::npos) {
                continue;
            }
            const std::optional<host::Libc> libc = problem_.libc_of(*compiler);
            if (libc && std::ranges::count(libcs_, *libc) == 0) {
                libcs_.push_back(*libc);
                externals_.add(*libc);
            }
            compilers_.push_back(compiler);
            add_runtime_rules(*compiler, libc);
        }
    }
    for (const recipe::RuntimeRule& rule : runtime_rules_) {
        if (rule.kind != recipe::RuntimeRule::Kind::depends_on) continue;
        Package& brought = package(rule.spec.name);
        brought.is_runtime = !brought.is_virtual;
    }
}

bool Site::has_compiler_for(std::string_view language) const {
    return std::ranges::any_of(compilers_, [&](const spec::NodePtr& compiler) {
        const recipe::Recipe* recipe = catalog_.find(compiler->name);
        return recipe != nullptr && can_provide(*recipe, language, compiler.get());
    });
}

void Site::add_runtime_rules(const spec::Node& compiler, const std::optional<host::Libc>& libc) {
    const auto add = [&](recipe::RuntimeRule rule) {
        const bool is_new = std::ranges::none_of(runtime_rules_, [&](const auto& other) {
            return other.kind == rule.kind && other.package == rule.package &&
                   other.spec == rule.spec && other.when == rule.when;
        });
        if (is_new) runtime_rules_.push_back(std::move(rule));
    };
    const auto depend = [&](std::string_view text, const std::string& when, spec::DepTypes types) {
        add({.spec = spec::Spec::parse(text), .when = spec::Spec::parse(when), .types = types});
    };

    const recipe::Recipe* recipe = catalog_.find(compiler.name);
    if (recipe != nullptr && recipe->has_runtime_rules) {
        for (recipe::RuntimeRule& rule : catalog_.runtime_rules(*recipe, compiler)) {
            add(std::move(rule));
        }
    }
    for (const std::string_view language : wrapped_languages) {
        depend(wrapper_package, fmt::format("%[virtuals={}] {}", language, compiler.name),
               spec::dep::build);
    }
    if (!libc) return;
    const std::string uses_it = "%[deptypes=build] " + compiler.name;
    depend(libc_virtual, uses_it, spec::dep::link);
    depend(fmt::format("{}@={}", libc->name, libc->version), uses_it + " /" + compiler.hash,
           spec::dep::link);
}

void Site::list_targets() {
    const auto add = [&](const spec::Target* target) {
        if (std::ranges::count(targets_, target) == 0) targets_.push_back(target);
    };
    const auto add_line = [&](const spec::Target* target) {
        add(target);
        std::ranges::for_each(target->ancestors(), add);
    };
    const spec::Target* host = spec::find_target(problem_.host.target);
    add_line(host);

    const config::Concretizer& settings = problem_.concretizer;
    if (!settings.host_compatible) {
        const std::size_t own = targets_.size();
        for (const spec::Target& target : spec::all_targets()) {
            if (&target.family() == &host->family()) add(&target);
        }
        std::ranges::stable_sort(std::span(targets_).subspan(own), std::greater(),
                                 [](const spec::Target* t) { return t->ancestors().size(); });
    }
    if (settings.generic_targets) {
        std::erase_if(targets_, [](const spec::Target* t) { return t->vendor != "generic"; });
    }
    for (const spec::Spec& root : roots_) {
        const spec::Target* asked = spec::find_target(root.arch.target);
        if (asked != nullptr && !settings.host_compatible) add_line(asked);
    }
}

// The configured order first; then the newest that some compiler can tune for; then the rest.
void Site::rank_targets() {
    const auto unsupported =
        std::stable_partition(targets_.begin(), targets_.end(), [&](const spec::Target* t) {
            return t == &t->family() ||
                   std::ranges::any_of(compilers_, [&](const spec::NodePtr& c) {
                       return t->supported_by(c->name, c->version);
                   });
        });
    std::ranges::sort(unsupported, targets_.end(), {}, &spec::Target::name);

    const std::vector<std::string>& wishes = problem_.packages.all.targets;
    std::ranges::stable_sort(targets_, {}, [&](const spec::Target* target) {
        return std::ranges::find_if(
            wishes, [&](const std::string& wish) { return spec::target_in(target->name, wish); });
    });
}

const std::vector<bool>& Site::supported_targets(const spec::Node& compiler) {
    std::vector<bool>& supported = supported_targets_[&compiler];
    while (supported.size() < targets_.size()) {
        supported.push_back(
            targets_[supported.size()]->supported_by(compiler.name, compiler.version));
    }
    return supported;
}

}  // namespace weft::solve
