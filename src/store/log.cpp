#include "store/log.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "store/layout.hpp"

namespace weft::store {

std::optional<fs::path> find_log(const Store& store, const spec::Node& node) {
    if (node.external) return {};
    const fs::path prefix = store.prefix(node);
    for (const char* folder : {own_folder, spacks_folder}) {
        for (const char* name : {"spack-build-out.txt", "spack-build-out.txt.gz"}) {
            const fs::path file = prefix / folder / name;
            if (std::error_code ignored; fs::exists(file, ignored)) return file;
        }
    }
    return {};
}

// Through gzip, since loading a library for this would slow every other command.
std::string read_log(const fs::path& file) {
    if (file.extension() != ".gz") return read_file(file);
    auto unpacked = capture({.argv = {"gzip", "-dc"}}, {.input = read_file(file)});
    if (!unpacked.status.ok())
        throw Error(fmt::format("cannot read {}: {}", file.string(), trim(unpacked.err)));
    return std::move(unpacked.out);
}

}  // namespace weft::store
