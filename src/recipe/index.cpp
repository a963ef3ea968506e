#include "recipe/index.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <map>

#include "base/text.hpp"
#include "recipe/decode.hpp"
#include "recipe/questions.hpp"
#include "recipe/shard.hpp"
#include "recipe/stale_check.hpp"

namespace weft::recipe {
namespace {

using Names = std::vector<std::string_view>;

// Appends sorted names to sorted names.
void merge(Names& names, const Names& more) {
    const auto middle = names.insert(names.end(), more.begin(), more.end());
    std::inplace_merge(names.begin(), middle, names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
}

template <class Table>
Names names_of(const Tables<Table>& tables) {
    Names names;
    names.reserve(tables.size());
    for (const auto* table : tables) names.push_back(view(table->name()));
    return names;
}

}  // namespace

struct Index::State {
    Python python;
    std::vector<Shard> shards;
    bool checked = false;

    // The first with a recipe of that name; null if there is none.
    Shard* owner(std::string_view name) {
        const auto found = std::ranges::find_if(shards, [&](auto& each) { return each.has(name); });
        return found == shards.end() ? nullptr : &*found;
    }

    // A group's members, without those that an earlier repository hides.
    Names visible(const fb::Group* group, const Shard& shard) {
        auto names = group == nullptr ? Names{} : views(group->members());
        if (&shard != &shards.front()) {
            std::erase_if(names, [&](std::string_view name) { return owner(name) != &shard; });
        }
        return names;
    }

    Names members(const Tables<fb::Group>* (fb::Directory::*groups)() const, std::string_view key) {
        Names names;
        for (const auto& shard : shards) {
            merge(names, visible(lookup(*(shard.directory().*groups)(), key), shard));
        }
        return names;
    }

    const Shard& shard_of(const Recipe& recipe) {
        return *std::ranges::find_if(
            shards, [&](const Shard& shard) { return shard.repository().name == recipe.repo; });
    }

    Questions questions(const Recipe& recipe) {
        const auto& shard = shard_of(recipe);
        return {python, recipe, shard.source_of(recipe).edition(),
                shard.path().string() + ".answers"};
    }
};

Index::Index(Python python, const std::filesystem::path& cache)
    : state_(std::make_unique<State>(State{std::move(python)})) {
    for (const auto& repository : repositories()) {
        state_->shards.emplace_back(state_->python, repository, cache);
    }
}

Index::~Index() = default;

void Index::refresh() {
    while_checking([] {});
}

void Index::while_checking(const std::function<void()>& work) {
    if (std::exchange(state_->checked, true)) {
        work();
        return;
    }
    std::map<Shard*, StaleCheck> checks;
    for (auto& shard : state_->shards) {
        if (shard.updated()) continue;
        checks.try_emplace(&shard, shard.file(), shard.repository(), repositories());
    }
    std::exception_ptr thrown;
    try {
        work();
    } catch (const Error&) {
        thrown = std::current_exception();
    }
    bool stale = false;
    for (auto& [shard, check] : checks) {
        // If `work` met damage and mended it, it has read from two files.
        if (check.current() && !shard->updated()) continue;
        shard->update();
        stale = true;
    }
    if (stale) {
        work();
    } else if (thrown) {
        std::rethrow_exception(thrown);
    }
}

std::vector<Failure> Index::recheck() {
    std::vector<Failure> failures;
    for (auto& shard : state_->shards) {
        if (!shard.updated()) shard.update(Retry::broken);
        for (const auto* entry : *shard.directory().entries()) {
            if (!entry->broken()) continue;
            const auto* failure = shard.stored(view(entry->name()))->failure();
            if (failure == nullptr) continue;
            failures.push_back({fmt::format("{}.{}", shard.repository().name, view(entry->name())),
                                {failure->file()->str(), static_cast<int>(failure->line())},
                                failure->message()->str()});
        }
    }
    state_->checked = true;
    return failures;
}

const Recipe* Index::find(std::string_view name, std::string_view repo) const {
    for (auto& shard : state_->shards) {
        if (!repo.empty() && shard.repository().name != repo) continue;
        if (const auto* recipe = shard.find(name)) return recipe;
    }
    return nullptr;
}

const Recipe& Index::get(std::string_view name, std::string_view repo) const {
    if (const auto* recipe = find(name, repo)) return *recipe;
    throw unknown(repo.empty() ? std::string(name) : fmt::format("{}.{}", repo, name));
}

void Index::require_repository(std::string_view repo) const {
    std::vector<std::string_view> known;
    for (const Repository& repository : repositories()) known.emplace_back(repository.name);
    if (std::ranges::count(known, repo) > 0) return;
    const std::string guess = did_you_mean(repo, known);
    throw Error(fmt::format("no repository has the namespace '{}'", repo),
                guess.empty() ? "`weft repo list` shows those there are" : guess);
}

Error Index::unknown(std::string_view name) const {
    if (name.empty()) return Error("the spec names no package");
    if (const auto dot = name.rfind('.'); dot != std::string_view::npos) {
        const std::string_view repo = name.substr(0, dot);
        require_repository(repo);
        name.remove_prefix(dot + 1);
        return Error(fmt::format("the repository '{}' has no package '{}'", repo, name),
                     did_you_mean(name, names(repo)));
    }
    if (const auto offers = providers(name); !offers.empty()) {
        return Error(fmt::format("'{}' is a virtual package, which has no recipe", name),
                     "it is provided by " + join(offers, ", "));
    }
    auto known = names();
    merge(known, virtuals());
    auto hint = did_you_mean(name, known);
    // Whoever hides the embedded recipes behind others has chosen what to have.
    const bool is_default =
        repositories().empty() || std::ranges::any_of(repositories(), &Repository::embedded);
    if (is_default && std::ranges::count(repositories(), "builtin", &Repository::name) == 0) {
        hint += hint.empty() ? "" : "\n";
        hint += "weft comes with a few recipes; `weft repo add spack-packages` adds all of Spack's";
    }
    return Error(fmt::format("there is no package '{}'", name), hint);
}

Names Index::providers(std::string_view name) const {
    return state_->members(&fb::Directory::providers, name);
}

Names Index::tagged(std::string_view tag) const {
    return state_->members(&fb::Directory::tags, tag);
}

Names Index::dependency_names(std::string_view name) const {
    auto* shard = state_->owner(name);
    const auto* group = shard == nullptr ? nullptr : lookup(*shard->graph().needs(), name);
    return group == nullptr ? Names{} : views(group->members());
}

std::vector<Demand> Index::demands(std::string_view name) const {
    const auto prefix = std::string(name) + ' ';
    std::map<std::string_view, Names> askers;
    for (auto& shard : state_->shards) {
        const auto& groups = *shard.graph().demands();
        for (auto at = lower_bound(groups, prefix); at < groups.size(); ++at) {
            const auto key = view(groups.Get(at)->name());
            if (!key.starts_with(prefix)) break;
            merge(askers[key.substr(prefix.size())], state_->visible(groups.Get(at), shard));
        }
    }
    std::vector<Demand> demands;
    for (auto& [key, by] : askers) {
        const auto space = key.find(' ');
        if (by.empty()) continue;
        demands.push_back({key.substr(0, space), key.substr(space + 1), std::move(by)});
    }
    return demands;
}

std::vector<RuntimeRule> Index::runtime_rules(const Recipe& recipe,
                                              const spec::Node& compiler) const {
    if (!recipe.has_runtime_rules) return {};
    return state_->questions(recipe).runtime_rules(compiler);
}

std::optional<std::string> Index::rejection(const Recipe& recipe, const VariantDef& variant,
                                            const std::vector<std::string>& values) const {
    if (!variant.validated) return std::nullopt;
    const auto same = std::ranges::find_if(recipe.variants, [&](const VariantDef& each) {
        return each.name == variant.name && each.when == variant.when;
    });
    const auto& stored =
        *state_->shard_of(recipe).source_of(recipe).variants()->Get(same - recipe.variants.begin());
    const auto accepted = views(stored.accepted());
    if (std::ranges::find(accepted, join(values, ",")) != accepted.end()) return std::nullopt;
    return state_->questions(recipe).rejection(variant.name, stored.ordinal(), values);
}

Names Index::names(std::string_view repo) const {
    Names names;
    for (const auto& shard : state_->shards) {
        if (!repo.empty() && shard.repository().name != repo) continue;
        merge(names, names_of(*shard.directory().entries()));
    }
    return names;
}

Names Index::virtuals() const {
    Names names;
    for (const auto& shard : state_->shards) merge(names, names_of(*shard.directory().providers()));
    std::erase_if(names, [&](std::string_view name) { return providers(name).empty(); });
    return names;
}

std::vector<std::string> Index::patch_owners(std::string_view name) const {
    std::vector<std::string> owners;
    for (auto& shard : state_->shards) {
        const auto* group = lookup(*shard.graph().patchers(), name);
        for (const auto owner : group == nullptr ? Names{} : views(group->members())) {
            owners.push_back(fmt::format("{}.{}", shard.repository().name, owner));
        }
    }
    return owners;
}

const Python& Index::python() const {
    return state_->python;
}

const std::vector<Repository>& Index::repositories() const {
    return state_->python.repositories();
}

}  // namespace weft::recipe
