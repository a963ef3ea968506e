// The `develop` section: packages that are built in place, from a folder of the user's.
#pragma once

#include <filesystem>
#include <vector>

#include "config/packages.hpp"
#include "config/scopes.hpp"

namespace weft::env {

struct Developed {
    spec::Spec spec;  // with its `dev_path`
    Origin origin;
};

std::vector<Developed> read_develop(const config::Scopes& scopes);

// Requires each of them, wherever in a graph it is, beside what `packages` requires already.
void require_developed(const std::vector<Developed>& developed, config::Packages& packages);

// Whether some node below `root` is one of `developed`, and was not solved as such.
bool predates(const spec::NodePtr& root, const std::vector<Developed>& developed);

}  // namespace weft::env
