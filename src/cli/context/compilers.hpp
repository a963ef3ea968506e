// What `compiler` and a first solve both need to know about compilers.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/process.hpp"
#include "config/edit.hpp"
#include "config/packages.hpp"
#include "host/host.hpp"
#include "recipe/catalog.hpp"

namespace weft::cli {

// The externals whose recipes are tagged as compilers.
std::vector<const config::External*> compilers_in(const config::Packages& packages,
                                                  const recipe::Catalog& catalog);

// What an external compiler links against. The answer is kept under `misc_cache`.
std::optional<host::Libc> libc_of(const spec::External& compiler,
                                  const std::filesystem::path& misc_cache,
                                  const std::function<Environ()>& variables = {});

// "gcc@12.2.0"
std::string label_of(const config::External& external);
std::vector<std::string> labels_of(const std::vector<config::FoundExternal>& found);

}  // namespace weft::cli
