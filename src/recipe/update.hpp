// Brings one repository's index up to date, reading again only the recipes whose inputs changed.
#pragma once

#include <memory>

#include "recipe/index_file.hpp"
#include "recipe/python.hpp"

namespace weft::recipe {

// Named after all that every recipe in it depends on and that is no input.
[[nodiscard]] fs::path index_path(const fs::path& cache, const Python& python,
                                  const Repository& repository);

enum class Retry : bool { no, broken };

// Holds a lock, so that of several commands one does the work and the others find it done.
[[nodiscard]] std::unique_ptr<IndexFile> update_index(const fs::path& path, const Python& python,
                                                      const Repository& repository,
                                                      Retry retry = Retry::no);

}  // namespace weft::recipe
