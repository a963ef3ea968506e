#include "cli/context/package_access.hpp"

#include "config/install_tree.hpp"

namespace weft::cli {

std::function<std::optional<store::Access>(std::string_view)> access_from(
    const config::Scopes& scopes, bool allow_sgid) {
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

}  // namespace weft::cli
