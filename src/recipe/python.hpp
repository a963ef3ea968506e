// How to start a Python worker. Nothing is looked up until one is wanted, since most commands
// start none.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/layout.hpp"
#include "base/process.hpp"
#include "recipe/repository.hpp"

namespace weft::recipe {

class Python {
public:
    Python(Layout layout, std::vector<Repository> repositories)
        : layout_(std::move(layout)), repositories_(std::move(repositories)) {}

    // $WEFT_PYTHON, else weft's own, else the first real Python from 3.9 on. Throws an Error if
    // there is none.
    [[nodiscard]] const std::string& interpreter() const;
    // Runs `weft_worker.NAME` with `variables`, and those of `environment` over them.
    [[nodiscard]] Command command(std::string_view name, const std::vector<std::string>& arguments,
                                  Environ variables = current_environ()) const;
    // The variables that every worker needs: WEFT_CAPI and WEFT_REPOS.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> environment() const;

    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] const std::vector<Repository>& repositories() const { return repositories_; }

private:
    Layout layout_;
    std::vector<Repository> repositories_;
    mutable std::string interpreter_;
};

}  // namespace weft::recipe
