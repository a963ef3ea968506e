// A folder of recipes in one of Spack's layouts, as its repo.yaml describes it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace weft::recipe {

struct Repository {
    std::string name;            // the namespace
    std::filesystem::path root;  // holds repo.yaml
    std::string subdirectory = "packages";
    int api_major = 1;
    int api_minor = 0;
    std::string commit;  // set for a clone that weft made: its files change only with this

    // Throws an Error with the file and line if repo.yaml is missing or wrong.
    static Repository read(const std::filesystem::path& root);

    [[nodiscard]] bool embedded() const { return name == "weft"; }
    [[nodiscard]] std::filesystem::path packages() const { return root / subdirectory; }
    // The package that a folder holds: `py_numpy` is py-numpy from API 2 on. Empty if none can.
    [[nodiscard]] std::string package_in(std::string_view folder) const;
};

// The repositories at `folder`: itself, those that its spack-repo-index.yaml lists, or those in
// its spack_repo.
std::vector<Repository> repositories_in(const std::filesystem::path& folder);

// Gives each a namespace of its own. One of API 1 that shares it with a newer one, as upstream's
// past does with its present, gets the suffix `_v1`. Of any other two, the later is dropped.
std::vector<Repository> layered(const std::vector<Repository>& repositories);

}  // namespace weft::recipe
