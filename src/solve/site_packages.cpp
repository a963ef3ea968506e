// Fills in a Package: its ranked versions or providers, its defaults and its rules.
#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "recipe/site_versions.hpp"
#include "solve/request.hpp"
#include "solve/site.hpp"

namespace weft::solve {
namespace {

const spec::Spec anything;

auto merit(const VersionOption& option) {
    const spec::Version& version = option.version;
    return std::make_tuple(option.definition != nullptr && option.definition->preferred,
                           !version.is_git(), !version.is_develop(), !version.is_prerelease(),
                           std::string_view(version.key()));
}

// What `root %%gcc` asks of each package below the root: one preference a virtual.
std::vector<spec::Spec> propagated_preferences(const spec::Edge& edge) {
    spec::Edge plain = edge;
    plain.propagate = false;
    if (edge.virtuals.empty()) return {spec::Spec{.edges = {plain}}};
    std::vector<spec::Spec> preferences;
    for (const std::string& name : edge.virtuals) {
        plain.virtuals = {name};
        plain.when = std::make_shared<spec::Spec>(spec::Spec::parse("%" + name));
        preferences.push_back(spec::Spec{.edges = {plain}});
    }
    return preferences;
}

}  // namespace

Package& Site::load(Package& package) {
    if (std::exchange(package.loaded, true)) return package;
    if (package.is_virtual) {
        load_virtual(package);
    } else {
        load_recipe(package);
    }
    return package;
}

void Site::load_virtual(Package& package) {
    gather_rules(package);

    // Required providers come first, then preferred ones, then the `providers` list.
    std::vector<std::string_view> order;
    const auto append = [&](std::string_view name) {
        if (!name.empty() && std::ranges::count(order, name) == 0) order.push_back(name);
    };
    for (const Rule& rule : package.rules) {
        if (!rule.when->empty() || rule.kind == Rule::Kind::conflict) continue;
        for (const spec::Spec* alternative : rule.alternatives) append(alternative->name);
    }
    if (const auto listed = problem_.packages.providers.find(package.name);
        listed != problem_.packages.providers.end()) {
        for (const std::string_view text : listed->second) {
            append(text.substr(0, text.find_first_of("@+~% ")));
        }
    }
    for (const Rule& rule : package.rules) {
        if (!rule.when->empty() || rule.kind != Rule::Kind::conflict) continue;
        const spec::Spec& banned = *rule.alternatives.front();
        if (banned == spec::Spec{.name = banned.name}) std::erase(order, banned.name);
    }

    for (const std::string_view name : catalog_.providers(package.name)) {
        Package& provider = this->package(name);
        if (provider.is_virtual || (package.must_exist() && candidates(provider).empty())) continue;
        const auto place = std::ranges::find(order, name);
        package.providers.push_back(
            {&provider, place == order.end() ? unlisted_rank : place - order.begin()});
    }
    std::ranges::stable_sort(package.providers, {}, &Provider::rank);
}

void Site::load_recipe(Package& package) {
    try {
        package.recipe = catalog_.find(package.name);
        if (package.recipe == nullptr) package.trouble = "no repository has its recipe";
    } catch (const Error& broken) {
        package.trouble = broken.what();
        warnings_.push_back(fmt::format("{} is left out: {}", package.name, package.trouble));
    }
    if (package.recipe == nullptr) return;

    package.not_buildable = why_not_buildable(package);
    rank_versions(package);
    choose_defaults(package);
    gather_rules(package);

    package.demands = catalog_.demands(package.name);
    for (auto [node, end] = configured_.equal_range(package.name); node != end; ++node) {
        for (const spec::Variant& variant : node->second->variants) {
            for (const std::string& value : variant.values) {
                package.demands.push_back({variant.name, value, {}});
            }
        }
    }
}

// A package's own setting yields to `buildable: false` on a virtual that it provides.
std::optional<Ban> Site::why_not_buildable(const Package& package) const {
    for (const recipe::ProvidesDef& provides : package.recipe->provides) {
        for (const recipe::SpecId id : provides.virtuals) {
            const std::string& name = package.recipe->specs[id].name;
            const config::Package* settings = problem_.packages.find(name);
            if (settings != nullptr && settings->buildable == false)
                return Ban{name, settings->buildable_origin};
        }
    }
    const config::Package* settings = problem_.packages.find(package.name);
    if (settings == nullptr || !settings->buildable) settings = &problem_.packages.all;
    if (settings->buildable == false) return Ban{package.name, settings->buildable_origin};
    return std::nullopt;
}

void Site::rank_versions(Package& package) {
    std::vector<VersionOption>& options = package.versions;
    std::vector<VersionOption> retired;
    package.declared = recipe::site_versions(*package.recipe, problem_.packages);
    for (const recipe::VersionDef& definition : package.declared) {
        const bool usable = !definition.deprecated || problem_.concretizer.allow_deprecated;
        (usable ? options : retired)
            .push_back({spec::Version::parse(definition.version), &definition, usable});
    }
    const auto admit = [&](const spec::Version& version, bool buildable) {
        if (const auto known = std::ranges::find(options, version, &VersionOption::version);
            known != options.end()) {
            known->buildable = known->buildable || (buildable && !known->deprecated());
        } else if (const auto old = std::ranges::find(retired, version, &VersionOption::version);
                   old == retired.end()) {
            options.push_back({version, nullptr, buildable});
        } else if (!buildable) {
            options.push_back(*old);
        }
    };
    for (const spec::NodePtr& candidate : candidates(package)) admit(candidate->version, false);

    // An exact version that is asked for exists, whether or not the recipe knows it.
    const auto admit_exact = [&](const spec::VersionSet& versions) {
        if (const auto exact = versions.exact()) admit(*exact, true);
    };
    for (const auto* specs : {&requested_, &configured_}) {
        for (auto [node, end] = specs->equal_range(package.name); node != end; ++node) {
            admit_exact(node->second->versions);
        }
    }
    for (const recipe::RuntimeRule& rule : runtime_rules_) {
        if (rule.package == package.name) admit_exact(rule.spec.versions);
    }
    const config::Package* settings = problem_.packages.find(package.name);
    const auto wishes =
        settings != nullptr ? std::span(settings->versions) : std::span<const spec::VersionSet>();
    for (const spec::VersionSet& wish : wishes) {
        if (const auto exact = wish.exact(); exact && exact->is_git()) admit(*exact, true);
    }

    std::ranges::sort(options, std::greater(), merit);
    auto rest = options.begin();
    for (const spec::VersionSet& wish : wishes) {
        const auto is_wished = [&](const VersionOption& o) { return wish.contains(o.version); };
        if (std::ranges::none_of(options, is_wished)) {
            throw Error(fmt::format("the preferred version {} matches no version of {}", wish.str(),
                                    package.name),
                        fmt::format("mend packages:{}:version", package.name));
        }
        const auto end = std::stable_partition(rest, options.end(), is_wished);
        std::ranges::sort(rest, end, std::greater(), &VersionOption::version);
        rest = end;
    }
}

void Site::choose_defaults(Package& package) {
    const auto offer = [&](const spec::Variant& variant) {
        if (variant.values.empty()) return;
        if (std::ranges::count(package.defaults, variant.name, &spec::Variant::name) > 0) return;
        package.defaults.push_back(variant);
    };
    const auto offer_requested = [&](const spec::Spec& node) {
        if (node.name != package.name) return;
        for (const spec::Variant& variant : node.variants) {
            // As in Spack, `:=` overrules the defaults without replacing them.
            if (!variant.exact || variant.kind == spec::Variant::Kind::boolean) offer(variant);
        }
    };
    for (const spec::Spec* root : roots_with_wishes_) {
        offer_requested(*root);
        for (const spec::Edge& edge : root->edges) {
            if (!edge.direct && !edge.when) offer_requested(edge.spec);
        }
    }

    const config::Package* settings = problem_.packages.find(package.name);
    if (settings == nullptr || !settings->variants) settings = &problem_.packages.all;
    if (!settings->variants) return;
    for (const spec::Variant& variant : settings->variants->variants) {
        if (!variant_error(catalog_, *package.recipe, variant)) offer(variant);
    }
}

bool Site::applies_to(const spec::Spec& spec, const Package& package) const {
    if (!spec.name.empty() && spec.name != package.name) return false;
    return std::ranges::none_of(spec.variants, [&](const spec::Variant& variant) {
        return variant_error(catalog_, *package.recipe, variant).has_value();
    });
}

void Site::gather_rules(Package& package) {
    if (const recipe::Recipe* recipe = package.recipe) {
        for (const spec::Spec* root : roots_with_wishes_) {
            for_each_node(*root, [&](const spec::Spec& parent) {
                for (const spec::Edge& edge : parent.edges) {
                    if (!edge.propagate) continue;
                    for (spec::Spec& preference : propagated_preferences(edge)) {
                        package.rules.push_back({.alternatives = {&keep(preference), &anything},
                                                 .when = &anything,
                                                 .below = parent.name,
                                                 .kind = Rule::Kind::prefer,
                                                 .weight = 2});
                    }
                }
            });
        }
        for (const recipe::RequirementDef& directive : recipe->requirements) {
            Rule& rule = package.rules.emplace_back();
            for (const recipe::SpecId id : directive.alternatives) {
                rule.alternatives.push_back(&recipe->specs[id]);
            }
            rule.when = &recipe->specs[directive.when];
            rule.kind = directive.exactly_one ? Rule::Kind::one_of : Rule::Kind::any_of;
            rule.message = directive.message;
            rule.place = directive.place;
        }
    }

    // A package's own `require`, `prefer` or `conflict` replaces that of `all`.
    const auto section = [](Rule::Kind kind) {
        return kind == Rule::Kind::any_of ? Rule::Kind::one_of : kind;
    };
    std::vector<Rule::Kind> own_sections;
    if (const config::Package* own = problem_.packages.find(package.name)) {
        for (const config::Requirement& setting : own->requirements) {
            // A built-in preference, unlike a user's, yields to a source that is not at hand.
            if (baseline_ != nullptr && setting.origin.line == 0 &&
                setting.kind == Rule::Kind::prefer &&
                baseline_->lacks(setting.alternatives.front().name))
                continue;
            own_sections.push_back(section(setting.kind));
            add_configured_rule(package, setting, false);
        }
    }
    for (const config::Requirement& setting : problem_.packages.all.requirements) {
        if (package.is_virtual || std::ranges::count(own_sections, section(setting.kind)) > 0) {
            continue;
        }
        add_configured_rule(package, setting, true);
    }
    for (const config::Requirement& setting : problem_.fitted) {
        const std::string& name = setting.alternatives.front().name;
        if (!package.is_virtual && (name.empty() || name == package.name))
            add_configured_rule(package, setting, name.empty());
    }
}

// A required `%gcc` asks nothing of a node that compiles nothing. A preferred one, in Spack, costs.
const spec::Spec& Site::where_compiled(const spec::Spec& written) {
    const auto is_plain_compiler = [&](const spec::Edge& edge) {
        return edge.direct && !edge.when && edge.virtuals.empty() &&
               package(edge.spec.name).is_compiler;
    };
    if (std::ranges::none_of(written.edges, is_plain_compiler)) return written;
    const spec::Spec*& result = where_compiled_[&written];
    if (result != nullptr) return *result;
    spec::Spec conditional = written;
    std::erase_if(conditional.edges, is_plain_compiler);
    for (spec::Edge edge : written.edges) {
        if (!is_plain_compiler(edge)) continue;
        for (const std::string_view language : wrapped_languages) {
            edge.when =
                std::make_shared<spec::Spec>(spec::Spec::parse(fmt::format("%{}", language)));
            conditional.edges.push_back(edge);
        }
    }
    result = &keep(std::move(conditional));
    return *result;
}

void Site::add_configured_rule(Package& package, const config::Requirement& setting, bool for_all) {
    Rule rule{.when = &expanded(setting.when),
              .kind = setting.kind,
              .message = setting.message,
              .place = {setting.origin.file, static_cast<std::uint32_t>(setting.origin.line)},
              .configured = true};
    if (for_all && !applies_to(*rule.when, package)) return;

    const bool is_hard = setting.kind == Rule::Kind::one_of || setting.kind == Rule::Kind::any_of;
    for (const spec::Spec& written : setting.alternatives) {
        const spec::Spec& alternative = expanded(written);
        if (for_all) {
            // What `all` asks of compilers must not be asked of the compilers themselves.
            const bool is_circular = is_hard && !alternative.edges.empty() &&
                                     (package.is_compiler || package.is_runtime);
            if (is_circular || !applies_to(alternative, package)) continue;
        } else if (package.recipe != nullptr) {
            for (const spec::Variant& variant : alternative.variants) {
                if (const auto error = variant_error(catalog_, *package.recipe, variant)) {
                    throw Error(setting.origin, error->what(), error->hint());
                }
            }
        }
        rule.written.push_back(&alternative);
        rule.alternatives.push_back(is_hard ? &where_compiled(alternative) : &alternative);
    }
    if (rule.alternatives.empty()) return;
    if (!is_hard) rule.alternatives.push_back(&anything);
    package.rules.push_back(std::move(rule));
}

}  // namespace weft::solve
