#include "cache/places.hpp"

#include "base/file.hpp"
#include "store/layout.hpp"
#include "store/sbang.hpp"

namespace weft::cache {

Prefixes prefixes_below(const std::vector<spec::NodePtr>& roots, const store::Store& store) {
    Prefixes prefixes;
    for (const spec::NodePtr& node : spec::postorder(roots)) {
        if (!node->external) prefixes[node->hash] = store.prefix(*node);
    }
    return prefixes;
}

// Spack keeps its database below the padding, and weft its index above.
Roots Roots::of(const fs::path& prefix) {
    fs::path root = prefix.parent_path();
    while (!fs::exists(root / store::own_folder) && !fs::exists(root / ".spack-db")) {
        if (!root.has_relative_path()) return {prefix.parent_path()};
        root = root.parent_path();
    }
    while (store::is_padding(root.filename().native())) root = root.parent_path();
    Roots roots{root, store::sbang_in(root)};
    for (const fs::path& folder : prefix.lexically_relative(root)) {
        if (!store::is_padding(folder.native())) break;
        roots.padded /= folder;
    }
    return roots;
}

}  // namespace weft::cache
