#include "store/replacing.hpp"

#include "base/file.hpp"
#include "store/claim.hpp"
#include "store/layout.hpp"
#include "store/receipt.hpp"

namespace weft::store {
namespace {

fs::path aside(const spec::Node& node, const fs::path& prefix) {
    return prefix.parent_path() / (".replaced-" + node.hash);
}

bool is_whole(const fs::path& prefix) {
    std::error_code ignored;
    return fs::exists(receipt_file(prefix / own_folder), ignored);
}

}  // namespace

void set_aside(const spec::Node& node, const fs::path& prefix) {
    discard_replaced(node, prefix);
    fs::rename(prefix, aside(node, prefix));
}

bool is_set_aside(const spec::Node& node, const fs::path& prefix) {
    return is_whole(aside(node, prefix));
}

bool settle_replacement(const spec::Node& node, const fs::path& prefix) {
    if (!is_set_aside(node, prefix)) return false;
    if (const auto claim = read_claim(prefix); claim && claim->hash != node.hash) return false;
    if (is_whole(prefix)) {
        discard_replaced(node, prefix);
        return false;
    }
    remove_tree(prefix);
    fs::rename(aside(node, prefix), prefix);
    return true;
}

void discard_replaced(const spec::Node& node, const fs::path& prefix) {
    // The receipt first, so that half of an install is never put back.
    if (is_set_aside(node, prefix)) remove_tree(receipt_file(aside(node, prefix) / own_folder));
    remove_tree(aside(node, prefix));
}

}  // namespace weft::store
