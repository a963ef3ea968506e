// One repository's part of the Index. It mends its file when it meets damage.
#pragma once

#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "recipe/recipe.hpp"
#include "recipe/update.hpp"

namespace weft::recipe {

class Shard {
public:
    Shard(const Python& python, const Repository& repository, const fs::path& cache);

    [[nodiscard]] const Repository& repository() const { return *repository_; }
    [[nodiscard]] const fs::path& path() const { return path_; }
    [[nodiscard]] const IndexFile& file() const { return *files_.back(); }
    [[nodiscard]] const fb::Directory& directory() const { return file().directory(); }
    [[nodiscard]] bool has(std::string_view name) const;
    // Whether it was brought up to date in this process.
    [[nodiscard]] bool updated() const { return updated_; }

    // All that was handed out before stays valid.
    void update(Retry retry = Retry::no);

    const fb::Graph& graph();
    const fb::Recipe* stored(std::string_view name);  // null if there is none
    const Recipe* find(std::string_view name);        // as Catalog::find
    // What `find` made `recipe` from.
    [[nodiscard]] const fb::Recipe& source_of(const Recipe& recipe) const;

private:
    const Python* python_;
    const Repository* repository_;
    fs::path path_;
    std::vector<std::unique_ptr<IndexFile>> files_;  // the last is the one in use
    bool updated_ = false;
    const fb::Graph* graph_ = nullptr;
    std::vector<std::unique_ptr<Recipe>> decoded_;
    std::unordered_map<std::string_view, const Recipe*> by_name_;
    std::unordered_map<const Recipe*, const fb::Recipe*> sources_;
};

}  // namespace weft::recipe
