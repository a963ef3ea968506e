// Finding packages on the host, with their recipes' own detection hooks.
//
// That runs Python and each candidate program, so an answer is kept with a stamp of all it depends
// on: the folders searched, the files read there, the variables that said where to look, and the
// recipes. A warm command checks those with a few dozen stats, and so notices a package that was
// installed or upgraded since.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/edit.hpp"
#include "recipe/catalog.hpp"
#include "recipe/python.hpp"

namespace weft::recipe {

struct Search {
    // With none, the embedded recipes that have no versions and are not compilers: the build tools.
    std::vector<std::string> packages;
    std::vector<std::string> folders;  // each is searched, and so is its bin/, lib/ and lib64/
    bool with_loader_path = false;  // libraries are sought where the dynamic loader looks instead
};

std::vector<std::string> folders_on_path();

// The compilers that can be looked for.
std::vector<std::string> detectable_compilers(const Catalog& catalog);

std::vector<config::FoundExternal> detect(const Python& python, const Search& search);

// The same, from the folder `cache` while nothing has changed.
std::vector<config::FoundExternal> detect_cached(const Python& python, const Search& search,
                                                 const std::filesystem::path& cache);

}  // namespace weft::recipe
