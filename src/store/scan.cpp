#include "store/scan.hpp"

#include <unistd.h>

#include "base/file.hpp"
#include "store/claim.hpp"
#include "store/layout.hpp"
#include "store/receipt.hpp"
#include "store/replacing.hpp"

namespace weft::store {
namespace {

using State = Index::State;

// What `folder` would be if it were put back, if it is an install that was set aside.
std::optional<Index::Record> as_set_aside(const fs::path& root, const fs::path& folder,
                                          const Install& install,
                                          const std::optional<Claim>& claim) {
    const std::string place = claim ? claim->place : usual_place(*install.node);
    if (Replacement{root, install.node->hash, root / place}.aside() != folder) return {};
    Index::Record record{install, State::unsure};
    if (claim) record.place = place;
    return record;
}

// Projections may put a prefix at any depth, but never inside another.
// False if some folder is closed to this user.
bool scan_below(const fs::path& root, const fs::path& folder, std::vector<Index::Record>& found) {
    bool saw_all = ::access(folder.c_str(), R_OK) == 0;
    for (const auto& prefix : folders_in(folder)) {
        if (prefix.filename() == own_folder) continue;
        if (::access(prefix.c_str(), X_OK) != 0) {
            saw_all = false;
            continue;
        }
        const auto claim = read_claim(prefix);
        auto install = read_install(prefix / own_folder);
        // A copy under another name is no install: its run paths point elsewhere.
        const std::string place = prefix.lexically_relative(root);
        if (install && place == usual_place(*install->node)) {
            found.push_back({std::move(*install), State::installed});
        } else if (install && claim && claim->place == place) {
            found.push_back({std::move(*install), State::installed, place});
        } else if (install) {
            auto old = as_set_aside(root, prefix, *install, claim);
            if (old && !has_receipt(root / (claim ? old->place : usual_place(*install->node)) /
                                    own_folder))
                found.push_back(std::move(*old));
        } else if (!fs::exists(prefix / own_folder) && !fs::exists(prefix / spacks_folder) &&
                   (folder == root || !fs::is_symlink(prefix))) {
            saw_all &= scan_below(root, prefix, found);
        }
    }
    return saw_all;
}

}  // namespace

Scan scan_store(const fs::path& root) {
    Scan scan;
    for (const auto& folder : folders_in(externals_folder(root))) {
        auto install = read_install(folder);
        if (install && install->node->external && folder.filename() == folder_name(*install->node))
            scan.found.push_back({std::move(*install), State::installed});
    }
    scan.saw_all = scan_below(root, root, scan.found);
    return scan;
}

std::vector<fs::path> folders_in(const fs::path& parent) {
    std::vector<fs::path> folders;
    std::error_code ignored;  // what cannot be listed holds no installs for this user
    for (const auto& entry : fs::directory_iterator(parent, ignored)) {
        if (entry.is_directory(ignored)) folders.push_back(entry.path());
    }
    return folders;
}

}  // namespace weft::store
