#include "store/claim.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "spec/format.hpp"
#include "store/layout.hpp"
#include "store/locks.hpp"
#include "store/receipt.hpp"
#include "store/unfinished.hpp"

namespace weft::store {
namespace {

constexpr int claim_version = 1;

fs::path claim_file(const fs::path& prefix) {
    return prefix / own_folder / "claim.json";
}

std::string label(const spec::Node& node) {
    return spec::format(node, spec::short_format);
}

[[noreturn]] void refuse(const fs::path& root, const Wish& wish, const std::string& why) {
    throw Error(fmt::format("cannot install {} in {}: {}", label(*wish.node),
                            (root / wish.place).string(), why),
                "put {hash} in its projection, under config:install_tree:projections");
}

// Who has `folder`, other than the wish's own node or a build that was killed.
std::optional<std::string> holder(const fs::path& root, const fs::path& folder, const Wish& wish) {
    const auto claim = read_claim(folder);
    if (claim && claim->hash == wish.node->hash) return {};
    if (const auto install = read_install(folder / own_folder)) return label(*install->node);
    if (fs::exists(receipt_file(folder / own_folder))) return "a damaged install";
    if (claim && is_being_made(root, claim->hash))
        return fmt::format("/{}, which is being built", claim->hash.substr(0, 7));
    return {};
}

void require_unoccupied(const fs::path& root, const Wish& wish) {
    fs::path folder = root;
    for (const auto& name : fs::path(wish.place)) {
        folder /= name;
        if (const auto other = holder(root, folder, wish))
            refuse(root, wish, fmt::format("{} is the prefix of {}", folder.string(), *other));
        if (folder != root / wish.place && read_claim(folder))
            refuse(root, wish, fmt::format("a killed build left {}; remove it", folder.string()));
    }
    if (fs::exists(folder) && !read_claim(folder) && !is_vacant(folder))
        refuse(root, wish, "other files are there");
}

}  // namespace

bool is_vacant(const fs::path& folder) {
    if (!fs::is_directory(folder) || fs::exists(receipt_file(folder / own_folder))) return false;
    return std::all_of(fs::directory_iterator(folder), {},
                       [](const auto& entry) { return entry.path().filename() == own_folder; }) &&
           !fs::exists(folder / own_folder / "lock");  // another store
}

std::optional<Claim> read_claim(const fs::path& prefix) {
    const auto file = claim_file(prefix);
    if (::access(file.c_str(), R_OK) != 0) return {};
    try {
        const auto claim = nlohmann::json::parse(read_file_if_exists(file).value_or(""));
        if (const int version = claim.at("version"); version > claim_version)
            throw NewerFormat(file, version, claim_version);
        return Claim{claim.at("hash"), claim.at("place")};
    } catch (const nlohmann::json::exception&) {
        return {};
    }
}

void write_claim(const fs::path& prefix, const Claim& claim) {
    const nlohmann::json document{
        {"version", claim_version}, {"hash", claim.hash}, {"place", claim.place}};
    write_file(claim_file(prefix), document.dump() + '\n', Durable::yes);
}

void require_free(const fs::path& root, const std::vector<Wish>& wishes) {
    std::map<fs::path, const Wish*> by_place;
    for (const Wish& wish : wishes) by_place.emplace(wish.place, &wish);
    for (const Wish& wish : wishes) {
        for (fs::path place = wish.place; !place.empty(); place = place.parent_path()) {
            const auto other = by_place.find(place);
            if (other == by_place.end() || other->second == &wish) continue;
            refuse(root, wish,
                   fmt::format("{} would also be the prefix of {}", (root / place).string(),
                               label(*other->second->node)));
        }
        require_unoccupied(root, wish);
    }
}

FileLock lock_claims(const fs::path& root) {
    return FileLock::acquire(root / own_folder / "claims", LockMode::exclusive);
}

void clear_place(const fs::path& root, const Wish& wish) {
    require_unoccupied(root, wish);
    discard(root, root / wish.place);
}

void release_place(const fs::path& root, const std::string& place) {
    // The claim goes last, so that what an interruption leaves is still known to be weft's.
    std::error_code ignored;
    fs::permissions(root / place, fs::perms::owner_all, fs::perm_options::add, ignored);
    try {
        for (const auto& entry : fs::directory_iterator(root / place, ignored)) {
            if (entry.path().filename() != own_folder) remove_tree(entry.path());
        }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): `discard` deals with it
    }
    discard(root, root / place);
    for (auto above = fs::path(place).parent_path(); !above.empty(); above = above.parent_path()) {
        if (::rmdir((root / above).c_str()) != 0 && errno != ENOENT) break;
    }
}

}  // namespace weft::store
