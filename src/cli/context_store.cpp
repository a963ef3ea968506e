#include <algorithm>

#include "cli/context.hpp"
#include "config/install_tree.hpp"
#include "config/settings.hpp"
#include "store/options.hpp"
#include "store/store.hpp"

namespace weft::cli {
namespace {

// packages.yaml is read when a writer first asks, so queries do not pay for it.
auto access_from(const config::Scopes& scopes, bool allow_sgid) {
    std::optional<std::map<std::string, config::Permissions, std::less<>>> table;
    return [scopes, allow_sgid, table](std::string_view package) mutable {
        if (!table) table = config::read_permissions(scopes);
        auto found = table->find(package);
        if (found == table->end()) found = table->find("all");
        if (found == table->end()) return std::optional<store::Access>();
        return std::optional(
            store::Access{found->second.mode, allow_sgid, group_id(found->second)});
    };
}

}  // namespace

store::Store& Context::store() {
    return once(store_, [&] {
        const auto& root = settings().install_root;
        auto tree = config::read_install_tree(scopes());
        store::Options options{.padded_length = tree.padded_length,
                               .upstreams = config::read_upstreams(scopes()),
                               .access = access_from(scopes(), tree.allow_sgid)};
        for (auto& [when, pattern, where] : tree.projections)
            options.projections.push_back({std::move(when), std::move(pattern), std::move(where)});
        std::erase(options.upstreams, root);  // a site's settings serve its administrator too
        return store::Store(root, std::move(options));
    });
}

}  // namespace weft::cli
