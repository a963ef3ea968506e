#include "cli/solving/slips.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/context/context.hpp"
#include "config/packages.hpp"
#include "config/scopes.hpp"
#include "recipe/index.hpp"
#include "solve/request.hpp"

namespace weft::cli {
namespace {

bool is_a_default(const config::Package& entry) {
    const auto is_written = [](const config::Requirement& each) { return each.origin.line > 0; };
    return entry.buildable_origin.line == 0 &&
           std::ranges::none_of(entry.requirements, is_written) && entry.externals.empty() &&
           entry.versions.empty() && entry.targets.empty() && entry.sources.empty() &&
           entry.attributes.empty() && !entry.variants;
}

class Proofreader {
public:
    Proofreader(Context& context, const std::vector<spec::NodePtr>& solved)
        : context_(context), index_(context.unchecked_index()), packages_(index_.names()) {
        for (const spec::NodePtr& node : spec::postorder(solved)) {
            in_play_.emplace_back(node->name);
            for (const spec::Dependency& edge : node->dependencies)
                in_play_.insert(in_play_.end(), edge.virtuals.begin(), edge.virtuals.end());
        }
        if (solved.empty()) in_play_ = every_name();
        std::ranges::sort(in_play_);
        in_play_.erase(std::unique(in_play_.begin(), in_play_.end()), in_play_.end());
    }

    void read_entry(const std::string& name, const config::Package& entry) {
        const std::string place = "packages:" + name;
        if (is_a_default(entry)) return;
        if (!exists(name) && name != "all") return doubt(place, name, in_play_);
        if (!is_in_play(name) && name != "all") return;
        for (const config::Requirement& requirement : entry.requirements) {
            if (requirement.origin.line == 0) continue;
            for (const spec::Spec& alternative : requirement.alternatives) {
                solve::for_each_node(alternative, [&](const spec::Spec& node) {
                    if (node.name.empty() || exists(node.name) ||
                        context_.toolchains().contains(node.name))
                        return;
                    doubt(requirement.origin.str(), node.name, every_name());
                });
            }
        }
        if (entry.variants) read_variants(name, *entry.variants);
    }

    // A site's list ends with the defaults, which rank many a provider that the repositories may
    // lack.
    void read_ranking(const std::string& name, const std::vector<std::string>& ranked) {
        const std::string place = "packages:all:providers:" + name;
        const auto is_ranked = [&](std::string_view each) {
            return std::ranges::count(ranked, each) > 0;
        };
        if (is_in_play(name)) {
            auto unranked = index_.providers(name);
            for (const std::string& text : ranked) {
                const std::string provider = text.substr(0, text.find_first_of("@+~% "));
                if (!exists(provider)) doubt(place, provider, unranked);
                std::erase(unranked, provider);
            }
        } else if (std::ranges::any_of(ranked, [&](auto& each) { return exists(each); }) &&
                   !exists(name)) {
            auto meant = in_play_;
            std::erase_if(meant, [&](std::string_view each) {
                return std::ranges::none_of(index_.providers(each), is_ranked);
            });
            doubt(place, name, meant);
        }
    }

private:
    void read_variants(const std::string& name, const spec::Spec& preferred) {
        try {
            const recipe::Recipe* recipe = index_.find(name);
            if (recipe == nullptr) return;
            for (const spec::Variant& variant : preferred.variants) {
                if (const auto error = solve::variant_error(index_, *recipe, variant))
                    say(fmt::format("packages:{}:variants", name), error->what(), error->hint());
            }
        } catch (const Error&) {
            return;  // a broken recipe is reported where it is needed
        }
    }

    [[nodiscard]] bool exists(std::string_view name) const {
        return std::ranges::binary_search(packages_, name) || !index_.providers(name).empty();
    }

    [[nodiscard]] bool is_in_play(std::string_view name) const {
        return std::ranges::binary_search(in_play_, name);
    }

    [[nodiscard]] std::vector<std::string_view> every_name() const {
        auto names = index_.virtuals();
        names.insert(names.end(), packages_.begin(), packages_.end());
        for (const auto& toolchain : context_.toolchains()) names.emplace_back(toolchain.first);
        return names;
    }

    void doubt(const std::string& place, std::string_view name,
               const std::vector<std::string_view>& meant) {
        if (const auto guess = did_you_mean(name, meant); !guess.empty())
            say(place, fmt::format("there is no package '{}'", name), guess);
    }

    void say(const std::string& place, const std::string& what, const std::string& hint) {
        context_.scopes().warn(
            fmt::format("{}: {}{}{}", place, what, hint.empty() ? "" : "; ", hint));
    }

    Context& context_;
    const recipe::Index& index_;
    std::vector<std::string_view> packages_;
    std::vector<std::string_view> in_play_;
};

}  // namespace

void warn_of_slips(Context& context, const std::vector<spec::NodePtr>& solved) {
    const config::Packages& settings = context.packages();
    Proofreader reader(context, solved);
    reader.read_entry("all", settings.all);
    for (const auto& [name, entry] : settings.named) reader.read_entry(name, entry);
    for (const auto& [name, origin] : settings.provider_origins)
        reader.read_ranking(name, settings.providers.at(name));
}

}  // namespace weft::cli
