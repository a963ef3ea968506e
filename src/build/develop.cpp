#include "build/develop.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"

namespace weft::build {
namespace {

constexpr const char* develop_stamp_file = "develop-files.txt";

// Without hidden files, such as git's, nor those of an environment that shares the folder.
std::string stamp_of(const fs::path& folder) {
    std::set<std::string> lines;
    for (fs::recursive_directory_iterator entry(folder,
                                                fs::directory_options::skip_permission_denied);
         entry != fs::recursive_directory_iterator(); ++entry) {
        const std::string name = entry->path().filename();
        struct stat status {};
        if (name.starts_with('.') || name == "spack.yaml" || name == "spack.lock") {
            entry.disable_recursion_pending();
        } else if (::stat(entry->path().c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
            lines.insert(fmt::format("{} {} {}.{}", entry->path().native(), status.st_size,
                                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec));
        }
    }
    return fmt::format("version 1\n{}\n", hex(sha256(join(lines, "\n"))));
}

bool has_changed(const spec::Node& node, const store::Store& store) {
    const auto folder = develop_folder(node);
    if (!folder || store.is_upstream(node)) return false;
    if (!fs::is_directory(*folder)) {
        throw Error(
            fmt::format("{} is developed in {}, which is no folder", node.name, folder->native()),
            fmt::format("put its source there, or run `weft undevelop {}`", node.name));
    }
    return store.has(node) &&
           read_file_if_exists(store.metadata(node) / develop_stamp_file) != stamp_of(*folder);
}

// As after a rebuild that succeeded for the dependency and failed for `node`.
bool lags_behind(const spec::Node& node, const spec::Dependency& edge, const store::Store& store) {
    if (!store.has(node)) return false;
    if (!store.has(*edge.node)) return (edge.types & (spec::dep::link | spec::dep::run)) != 0;
    const auto built = [&](const spec::Node& each) {
        return fs::last_write_time(store.metadata(each) / "spec.json");
    };
    return built(node) < built(*edge.node);
}

}  // namespace

std::optional<fs::path> develop_folder(const spec::Node& node) {
    const spec::Variant* path = node.variant("dev_path");
    if (path == nullptr || path->values.empty() || node.external) return std::nullopt;
    return path->values.front();
}

void note_develop_files(const spec::Node& node, const store::Store& store) {
    if (const auto folder = develop_folder(node))
        write_file(store.metadata(node) / develop_stamp_file, stamp_of(*folder));
}

std::set<std::string> changeable_nodes(const std::vector<spec::NodePtr>& roots) {
    std::set<std::string> hashes;
    const auto is_changeable = [&](const spec::Dependency& edge) {
        return hashes.contains(edge.node->hash);
    };
    for (const spec::NodePtr& node : spec::postorder(roots)) {
        if (develop_folder(*node) || std::ranges::any_of(node->dependencies, is_changeable))
            hashes.insert(node->hash);
    }
    return hashes;
}

std::vector<spec::NodePtr> outdated_installs(const std::vector<spec::NodePtr>& roots,
                                             const store::Store& store) {
    const auto changeable = changeable_nodes(roots);
    std::set<std::string_view> outdated;
    std::vector<spec::NodePtr> installs;
    for (const spec::NodePtr& node : spec::postorder(roots)) {
        if (has_changed(*node, store)) {
            info(fmt::format("the files of {} have changed", node->name));
            outdated.insert(node->hash);
        }
        for (const spec::Dependency& edge : node->dependencies) {
            if (!changeable.contains(edge.node->hash)) continue;
            if (outdated.contains(edge.node->hash) || lags_behind(*node, edge, store))
                outdated.insert(node->hash);
        }
        if (outdated.contains(node->hash) && !node->external && store.has(*node) &&
            !store.is_upstream(*node))
            installs.push_back(node);
    }
    return installs;
}

}  // namespace weft::build
