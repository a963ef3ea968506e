#include "source/program/paths.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "source/program/unpack.hpp"
#include "source/program/url.hpp"

namespace weft::source {
namespace {

std::string with_extension(const std::string& stem, const Source& source) {
    const std::string extension = source.git.empty() ? extension_of(source) : "tar.gz";
    return extension.empty() ? stem : stem + "." + extension;
}

std::string checksum_stem(const Source& source) {
    return fmt::format("_source-cache/archive/{}/{}", source.checksum.substr(0, 2),
                       source.checksum);
}

}  // namespace

std::string checksum_path(const Source& source) {
    return with_extension(checksum_stem(source), source);
}

std::string clone_path(const Source& source) {
    const std::string shape =
        fmt::format("{}\n{}\n{}\n{}\n{}", source.tag, source.history, join(source.submodules, "\t"),
                    join(source.submodules_delete, "\t"), join(source.sparse_paths, "\t"));
    const std::string name =
        !source.commit.empty()
            ? source.commit
            : "ref-" + short_digest(without_credentials(source.git) + '\n' + source.branch, 8);
    return fmt::format("_source-cache/git/{}-{}.tar.gz", name, short_digest(shape, 8));
}

std::string spack_clone_path(const Source& source) {
    if (source.commit.empty()) return "";
    std::string repository = source.git;
    if (const auto scheme = repository.find("://"); scheme != std::string::npos)
        repository.erase(0, repository.find('/', scheme + 3));
    std::string name = source.commit;
    if (!source.sparse_paths.empty()) {
        Hasher hasher(Algorithm::sha1);
        hasher.update(join(source.sparse_paths, "_"));
        name += '_' + hex(hasher.finish());
    }
    // From the root, so that no `..` leads out of the mirror.
    return "_source-cache/git" +
           (fs::path("/") / repository / (name + ".tar.gz")).lexically_normal().string();
}

std::vector<std::string> mirror_paths(const Source& source) {
    std::vector<std::string> paths;
    if (!source.git.empty()) {
        paths.push_back(clone_path(source));
        if (!source.commit.empty()) paths.push_back(spack_clone_path(source));
    } else if (!source.checksum.empty()) {
        paths.push_back(checksum_path(source));
        // Spack gives a file that is not unpacked no extension, unless its recipe states one.
        if (!source.expand && !source.extension.empty()) paths.push_back(checksum_stem(source));
    }
    if (!source.package.empty())
        paths.push_back(with_extension(source.package + "/" + source.name, source));
    return paths;
}

}  // namespace weft::source
