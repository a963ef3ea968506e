#include "store/replacing.hpp"

#include "base/file.hpp"
#include "store/claim.hpp"
#include "store/layout.hpp"
#include "store/receipt.hpp"
#include "store/unfinished.hpp"

namespace weft::store {
namespace {

bool is_whole(const fs::path& prefix) {
    std::error_code ignored;
    return fs::exists(receipt_file(prefix / own_folder), ignored);
}

}  // namespace

fs::path Replacement::aside() const {
    return prefix.parent_path() / (".replaced-" + hash);
}

void Replacement::set_aside() const {
    discard_old();
    fs::rename(prefix, aside());
    flush_folder(prefix.parent_path());
}

bool Replacement::is_set_aside() const {
    return is_whole(aside());
}

bool Replacement::settle() const {
    if (const auto claim = read_claim(prefix); claim && claim->hash != hash) return false;
    if (lacks_receipt(aside() / own_folder) || !lacks_receipt(prefix / own_folder)) {
        discard_old();
        return false;
    }
    discard(root, prefix);
    fs::rename(aside(), prefix);
    return true;
}

void Replacement::discard_old() const {
    // The receipt first, so that half of an install is never put back.
    if (is_set_aside()) remove_receipt(aside() / own_folder);
    discard(root, aside());
}

}  // namespace weft::store
