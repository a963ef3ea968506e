#include "recipe/shard.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "recipe/decode.hpp"
#include "recipe/quote.hpp"

namespace weft::recipe {
namespace {

[[noreturn]] void damaged(const fs::path& path) {
    throw Error(path.string() + " is damaged as soon as it is written", "is the disk failing?");
}

}  // namespace

Shard::Shard(const Python& python, const Repository& repository, const fs::path& cache)
    : python_(&python), repository_(&repository), path_(index_path(cache, python, repository)) {
    if (auto file = IndexFile::open(path_)) {
        files_.push_back(std::move(file));
    } else {
        update();
    }
}

bool Shard::has(std::string_view name) const {
    return lookup(*directory().entries(), name) != nullptr;
}

void Shard::update(Retry retry) {
    files_.push_back(update_index(path_, *python_, *repository_, retry));
    updated_ = true;
    graph_ = nullptr;
    by_name_.clear();
}

const fb::Graph& Shard::graph() {
    for (bool mended = false; graph_ == nullptr; mended = true) {
        graph_ = file().read<fb::Graph>(directory().graph());
        if (graph_ != nullptr) break;
        if (mended) damaged(path_);
        update();
    }
    return *graph_;
}

const fb::Recipe* Shard::stored(std::string_view name) {
    for (bool mended = false;; mended = true) {
        const auto* entry = lookup(*directory().entries(), name);
        if (entry == nullptr) return nullptr;
        if (const auto* recipe = file().read<fb::Recipe>(entry->recipe())) return recipe;
        if (mended) damaged(path_);
        update();
    }
}

const Recipe* Shard::find(std::string_view name) {
    if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;
    const auto* source = stored(name);
    if (source == nullptr) return nullptr;
    if (const auto* failure = source->failure()) {
        const Origin where{failure->file()->str(), static_cast<int>(failure->line())};
        throw Error(where, failure->message()->str() + quoted_line(where),
                    fmt::format("the recipe of {} cannot be used until this is fixed", name));
    }
    name = view(lookup(*directory().entries(), name)->name());  // lives as long as the file
    const auto* recipe =
        decoded_.emplace_back(std::make_unique<Recipe>(decode(*source, name, *repository_))).get();
    sources_[recipe] = source;
    return by_name_[name] = recipe;
}

const fb::Recipe& Shard::source_of(const Recipe& recipe) const {
    return *sources_.at(&recipe);
}

}  // namespace weft::recipe
