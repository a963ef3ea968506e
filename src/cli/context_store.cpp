#include "cli/context.hpp"
#include "cli/package_access.hpp"
#include "cli/virtuals.hpp"
#include "config/install_tree.hpp"
#include "config/settings.hpp"
#include "store/options.hpp"
#include "store/store.hpp"

namespace weft::cli {

store::Store& Context::store() {
    return once(store_, [&] {
        const auto& root = settings().install_root;
        auto tree = config::read_install_tree(scopes());
        store::Options options{.padded_length = tree.padded_length,
                               .upstreams = config::read_upstreams(scopes()),
                               .cache = settings().misc_cache / "upstreams",
                               .access = access_from(scopes(), tree.allow_sgid)};
        for (auto& [when, pattern, where] : tree.projections)
            options.projections.push_back({std::move(when), std::move(pattern), std::move(where)});
        options.mends_index = true;
        options.provides = provides_in(*this);
        return store::Store(root, options);
    });
}

}  // namespace weft::cli
