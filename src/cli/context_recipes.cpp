#include <fmt/core.h>

#include <algorithm>

#include "base/layout.hpp"
#include "cli/context.hpp"
#include "config/settings.hpp"
#include "recipe/clone.hpp"
#include "recipe/index.hpp"

namespace weft::cli {
namespace {

std::vector<recipe::Repository> open_entry(const config::Repo& entry, bool offline) {
    try {
        return recipe::open_repositories(
            entry, offline ? recipe::Network::offline : recipe::Network::allowed);
    } catch (const Error& error) {
        if (entry.embedded || !error.hint().empty()) throw;
        throw Error(error.what(), fmt::format("{} lists it; `weft repo remove {}` takes it out",
                                              entry.origin.str(), entry.name));
    }
}

}  // namespace

const recipe::Python& Context::python() {
    return once(python_, [&] {
        std::vector<recipe::Repository> all;
        for (const auto& entry : repos())
            std::ranges::move(open_entry(entry, offline()), std::back_inserter(all));
        return recipe::Python(layout(), recipe::layered(all));
    });
}

recipe::Index& Context::unchecked_index() {
    return once(index_, [&] { return recipe::Index(python(), settings().misc_cache / "index"); });
}

const recipe::Index& Context::index() {
    auto& index = unchecked_index();
    index.refresh();
    return index;
}

}  // namespace weft::cli
