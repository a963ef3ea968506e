// Every recipe of the configured repositories, read from one mapped file a repository.
//
// Opening trusts the files, because proving them current takes a stat for each recipe: as long as
// a whole solve. A command calls `refresh` first, or passes its work to `while_checking`.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "recipe/catalog.hpp"
#include "recipe/python.hpp"

namespace weft::recipe {

// A recipe that does not load.
struct Failure {
    std::string package;
    Origin origin;
    std::string message;
};

// Not for use from several threads at once.
class Index final : public Catalog {
public:
    // Indexes, into the folder `cache`, each of `python`'s repositories that has no index yet.
    Index(Python python, const std::filesystem::path& cache);
    ~Index() override;

    // Brings the index up to date, the first time it is called.
    void refresh();
    // The same, on other threads while `work` runs. If anything was stale, `work` runs again and
    // what it threw the first time is dropped, so it should only compute.
    void while_checking(const std::function<void()>& work);
    // Reads the broken recipes once more, and lists those that still are.
    std::vector<Failure> recheck();

    [[nodiscard]] const Recipe* find(std::string_view name,
                                     std::string_view repo = {}) const override;
    [[nodiscard]] std::vector<std::string_view> providers(std::string_view name) const override;
    [[nodiscard]] std::vector<std::string_view> tagged(std::string_view tag) const override;
    [[nodiscard]] std::vector<std::string_view> dependency_names(
        std::string_view name) const override;
    [[nodiscard]] std::vector<Demand> demands(std::string_view name) const override;
    [[nodiscard]] std::vector<RuntimeRule> runtime_rules(const Recipe& recipe,
                                                         const spec::Node& compiler) const override;
    [[nodiscard]] std::optional<std::string> rejection(
        const Recipe& recipe, const VariantDef& variant,
        const std::vector<std::string>& values) const override;

    // Like `find`, but throws `unknown(name)` rather than giving null.
    [[nodiscard]] const Recipe& get(std::string_view name, std::string_view repo = {}) const;
    // Says that there is no such package, with the nearest names and where to get more.
    [[nodiscard]] Error unknown(std::string_view name) const override;
    // Throws an Error unless a repository has this namespace.
    void require_repository(std::string_view repo) const;

    // Sorted names, broken recipes included; of every repository when `repo` is empty.
    [[nodiscard]] std::vector<std::string_view> names(std::string_view repo = {}) const;
    [[nodiscard]] std::vector<std::string_view> virtuals() const;
    // The recipes that put patches on their dependency `name`, each as NAMESPACE.NAME.
    [[nodiscard]] std::vector<std::string> patch_owners(std::string_view name) const;

    [[nodiscard]] const Python& python() const;
    [[nodiscard]] const std::vector<Repository>& repositories() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace weft::recipe
