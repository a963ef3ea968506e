// spack.lock: the concrete graphs of an environment, in the form that Spack reads and writes.
//
// Versions 1 to 7 are read, by rewriting old nodes in today's form, and every node keeps the hash
// that Spack gave it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "env/roots.hpp"

namespace weft::env {

struct Lock {
    std::vector<Root> roots;
    std::map<std::string, std::vector<Root>> included;  // from other environments, by folder
    // By hash. Before Spack 1.0 a compiler was a label, and no node that a build could use.
    std::map<std::string, std::string> compiler_labels;

    // Empty if there is no such file. Throws an Error if it is damaged, or of a newer version.
    static Lock read(const std::filesystem::path& file);

    // Replaces the file in one step, unless it would stay the same. What the old file says of a
    // node and weft does not model, such as a splice, is carried over.
    void write(const std::filesystem::path& file) const;

    [[nodiscard]] std::vector<Root> all() const;  // its own, then those included
};

inline std::vector<Root> read_lock(const std::filesystem::path& file) {
    return Lock::read(file).all();
}

std::vector<spec::NodePtr> nodes_of(const std::vector<Root>& roots);  // each once

}  // namespace weft::env
