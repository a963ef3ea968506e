#include "store/tree.hpp"

#include <unistd.h>

#include <ctime>

#include "base/draft.hpp"
#include "base/terminal.hpp"
#include "store/claim.hpp"
#include "store/layout.hpp"
#include "store/locks.hpp"
#include "store/receipt.hpp"
#include "store/replacing.hpp"
#include "store/unfinished.hpp"

namespace weft::store {
namespace {

using State = Index::State;

fs::path index_file(const fs::path& root) {
    return root / own_folder / "index.sqlite";
}

fs::path externals_folder(const fs::path& root) {
    return root / own_folder / "externals";
}

std::vector<fs::path> folders_in(const fs::path& parent) {
    std::vector<fs::path> folders;
    std::error_code ignored;  // what cannot be listed holds no installs for this user
    for (const auto& entry : fs::directory_iterator(parent, ignored)) {
        if (entry.is_directory(ignored)) folders.push_back(entry.path());
    }
    return folders;
}

bool has_receipt(const fs::path& metadata) {
    return ::access(receipt_file(metadata).c_str(), F_OK) == 0;
}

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

Tree::Tree(const fs::path& root, Options options)
    : root_(normal_path(fs::absolute(root))), options_(std::move(options)) {}

// Remembered, since it may take a recipe to tell, and a build's threads must not read those.
std::string Tree::projected(const spec::Node& node) const {
    if (const auto known = projected_.find(node.hash); known != projected_.end())
        return known->second;
    return projected_[node.hash] = projected_place(node, root_, options_);
}

std::string Tree::place(const spec::Node& node) const {
    const bool all_are_usual =
        options_.projections.empty() && options_.padded_length == 0 && !reader().has_places();
    if (all_are_usual) return usual_place(node);
    auto listed = reader().place(node);
    if (!listed) return projected(node);
    return listed->empty() ? usual_place(node) : std::move(*listed);
}

fs::path Tree::prefix(const spec::Node& node) const {
    return node.external ? fs::path(node.external->prefix) : root_ / place(node);
}

fs::path Tree::metadata(const spec::Node& node) const {
    return node.external ? externals_folder(root_) / folder_name(node) : prefix(node) / own_folder;
}

bool Tree::lists(const spec::Node& node) const {
    return reader().place(node).has_value();
}

bool Tree::owns_place(const spec::Node& node) const {
    if (node.external || place(node) == usual_place(node)) return true;
    const auto claim = read_claim(prefix(node));
    return claim && claim->hash == node.hash;
}

bool Tree::has(const spec::Node& node) const {
    if (has_receipt(metadata(node)) && owns_place(node)) return true;
    // Another weft may just have put it where its own settings say.
    return !node.external && reader().refresh(node) && has_receipt(metadata(node)) &&
           owns_place(node);
}

// The one case in which a query writes: after a node's death nobody else would, and `gc` would take
// the install's dependencies for unused.
bool Tree::outlasts_replacement(const spec::Node& node) const {
    const Replacement replacement{root_, node.hash, prefix(node)};
    if (node.external || !replacement.is_set_aside()) return has(node);  // it may just be back
    if (is_being_made(root_, node.hash)) return true;
    try {
        if (!options_.mends_index) throw Error("it belongs to an upstream");
        const auto lock = try_lock_to_make(root_, node.hash);
        if (!lock) return true;
        if (replacement.settle())
            info("put back " + node.name + ", which a killed weft was building again");
    } catch (const std::exception&) {
        warn(node.name +
             " is left out: a killed weft was building it again, and the next command "
             "of someone who may write to " +
             root_.string() + " will put it back");
    }
    return has(node);
}

std::vector<Install> Tree::settle(std::vector<Index::Record> records) const {
    std::vector<Install> installs;
    installs.reserve(records.size());
    for (Index::Record& record : records) {
        const spec::Node& node = *record.install.node;
        if (record.state == State::installed || has(node) || outlasts_replacement(node))
            installs.push_back(std::move(record.install));
    }
    return installs;
}

std::vector<Install> Tree::named(std::string_view name) const {
    return settle(reader().named(name));
}

std::vector<Install> Tree::with_hash(std::string_view hash_prefix) const {
    return settle(reader().with_hash(hash_prefix));
}

std::vector<Install> Tree::all() const {
    return settle(reader().all());
}

void Tree::require_room(const std::vector<spec::NodePtr>& nodes) const {
    std::vector<Wish> wishes;
    for (const auto& node : nodes) {
        std::ignore = access_of(node->name);  // a mistake in it is better found before a build
        auto wanted = projected(*node);
        if (wanted != usual_place(*node)) wishes.push_back({node.get(), std::move(wanted)});
    }
    require_free(root_, wishes);
}

std::optional<Access> Tree::access_of(std::string_view package) const {
    return options_.access ? options_.access(package) : std::nullopt;
}

void Tree::note_unfinished_at(const spec::Node& node, const fs::path& folder) const {
    make_folders(root_ / own_folder);
    // As open as the store's own folder, whatever the umask of whoever comes first.
    const auto mode = fs::status(root_ / own_folder).permissions() & fs::perms::all;
    make_folders_with(unfinished_folder(root_),
                      access_of("all").value_or(Access{static_cast<unsigned>(mode), false}));
    note_unfinished(root_, {node.hash, folder.lexically_relative(root_)});
}

void Tree::make_prefix(const spec::Node& node) const {
    const std::string wanted = place(node);
    note_unfinished_at(node, root_ / wanted);
    const auto shared = access_of("all");
    const auto make = [&] {
        make_folders_with((root_ / wanted).parent_path(), shared);
        make_folders_with(root_ / wanted, access_of(node.name));
    };
    if (wanted == usual_place(node)) return make();
    const auto lock = lock_claims(root_);
    clear_place(root_, {&node, wanted});
    make();
    write_claim(root_ / wanted, {node.hash, wanted});
    claimed_.insert(node.hash);
}

Index::Record Tree::record(const Install& install, State state) const {
    const spec::Node& node = *install.node;
    const bool is_usual = node.external || place(node) == usual_place(node);
    return {install, state, is_usual ? "" : place(node)};
}

void Tree::add(const spec::NodePtr& node, bool is_explicit) {
    auto entry = record({node, is_explicit, std::time(nullptr)}, State::unsure);
    const fs::path folder = metadata(*node);
    const auto access = access_of(node->external ? "all" : node->name);
    if (node->external) make_folders_with(folder, access);
    // Again, since some recipes replace their whole prefix.
    if (!entry.place.empty()) write_claim(prefix(*node), {node->hash, entry.place});
    write_spec(folder, node);
    if (access) grant_below(node->external ? folder : prefix(*node), *access);
    writer().put({&entry, 1});
    write_receipt(folder, entry.install);
    if (access) grant(receipt_file(folder), *access);
    entry.state = State::installed;
    writer().put({&entry, 1});
    claimed_.erase(node->hash);
    if (!node->external) Replacement{root_, node->hash, prefix(*node)}.discard_old();
    note_finished(root_, node->hash);
}

void Tree::keep(const spec::NodePtr& node, bool is_explicit) {
    const auto known = with_hash(node->hash);
    const bool must_mark = is_explicit && (known.empty() || !known.front().is_explicit);
    if (!must_mark && !known.empty() && index_is_stored_) return;
    if (::access(root_.c_str(), W_OK) != 0) return;  // a reader may ask for what is there

    auto install = read_receipt(metadata(*node), node);
    if (!install) return;
    if (is_explicit && !install->is_explicit) {
        install->is_explicit = true;
        write_receipt(metadata(*node), *install);
        if (const auto access = access_of(node->external ? "all" : node->name))
            grant(receipt_file(metadata(*node)), *access);
    }
    const auto entry = record(*install, State::installed);
    writer().put({&entry, 1});
}

void Tree::remove(const spec::NodePtr& node) {
    // What is in its place may be another's by now, or never have been weft's.
    const bool is_ours = claimed_.erase(node->hash) != 0 || owns_place(*node);
    const fs::path folder = metadata(*node);
    const fs::path top = node->external ? folder : folder.parent_path();
    auto known = with_hash(node->hash);
    if (auto install = is_ours ? read_receipt(folder, node) : std::nullopt) known = {*install};
    auto entry = record(known.empty() ? Install{node} : known.front(), State::unsure);
    if (!known.empty()) {
        note_unfinished_at(*node, top);
        writer().put({&entry, 1});
    }
    if (!node->external) Replacement{root_, node->hash, top}.discard_old();
    if (!known.empty()) {
        if (is_ours) remove_receipt(folder);
        entry.state = State::absent;
        writer().put({&entry, 1});
    }
    if (entry.place.empty()) {
        discard(root_, top);
    } else if (const auto lock = lock_claims(root_);
               is_ours || (!read_claim(top) && is_vacant(top))) {
        release_place(root_, entry.place);
    }
    if (known.empty() && unfinished_place(root_, node->hash) == top.lexically_relative(root_))
        note_finished(root_, node->hash);
}

void Tree::begin_replacing(const spec::NodePtr& node) {
    const auto install = read_receipt(metadata(*node), node);
    if (!install) return;
    const auto entry = record(*install, State::unsure);
    writer().put({&entry, 1});
}

std::vector<spec::NodePtr> Tree::sweep() {
    std::vector<spec::NodePtr> gone;
    if (::access(unfinished_folder(root_).c_str(), W_OK) != 0) return gone;
    for (const std::string& hash : unfinished_hashes(root_)) {
        const auto lock = try_lock_to_make(root_, hash);
        if (!lock) continue;
        try {
            if (auto node = clear_unfinished(hash)) gone.push_back(std::move(node));
            note_finished(root_, hash);
        } catch (const std::runtime_error& error) {
            warn(error.what());
        }
    }
    empty_trash(root_);
    remove_dead_drafts(root_);
    remove_dead_drafts(root_ / own_folder);
    for (const fs::path& folder : folders_in(root_ / own_folder)) remove_dead_drafts(folder);
    return gone;
}

// Gives the node if it is not installed, and the index has heard of it.
spec::NodePtr Tree::clear_unfinished(const std::string& hash) {
    const std::string place = unfinished_place(root_, hash);
    if (place.empty()) return nullptr;
    const fs::path folder = root_ / place;
    remove_dead_drafts(folder.parent_path());
    Replacement{root_, hash, folder}.settle();
    auto entry = writer().even_if_absent(hash);
    if (entry && entry->state == State::installed) return nullptr;
    if (!lacks_receipt(folder / own_folder) || !lacks_receipt(folder)) return nullptr;
    const bool is_installed = entry && has(*entry->install.node);  // in another place
    if (entry && !is_installed && entry->state != State::absent) {
        entry->state = State::absent;
        writer().put({&*entry, 1});
    }
    const auto lock = lock_claims(root_);
    const auto claim = read_claim(folder);
    if (!claim && place.ends_with(hash)) {
        discard(root_, folder);
    } else if (claim ? claim->hash == hash : !fs::exists(folder) || is_vacant(folder)) {
        release_place(root_, place);
    }
    return entry && !is_installed ? entry->install.node : nullptr;
}

void Tree::enter(std::span<const Install> installs) {
    std::vector<Index::Record> records;
    records.reserve(installs.size());
    for (const auto& install : installs) records.push_back(record(install, State::installed));
    writer().put(records);
}

std::size_t Tree::reindex() {
    lay_out();
    return connect(true);
}

void Tree::lay_out() const {
    const fs::path own = root_ / own_folder;
    if (::access((own / "lock").c_str(), F_OK) == 0 &&
        ::access(index_file(root_).c_str(), F_OK) == 0)
        return;
    try {
        const auto access = access_of("all");
        if (!access) return;
        for (const auto& folder : {root_, own}) make_shared_folder(folder, *access);
        for (const auto& file : {own / "claims", index_file(root_), own / "lock"})
            make_shared_file(file, *access);
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): a writer meets it again
    }
}

void Tree::open_for_writing() {
    const fs::path own = root_ / own_folder;
    lay_out();
    make_folders(own);
    if (::access(own.c_str(), W_OK) != 0)
        throw_errno("cannot write to the store " + root_.string());
    writer();
    // Whoever may write every package must be able to lock and list them too.
    if (const auto access = access_of("all")) {
        std::ignore = lock_claims(root_);
        for (const auto& path : {root_, own, index_file(root_), own / "lock", own / "claims"})
            widen_if_mine(path, *access);
    }
}

std::vector<Index::Record> Tree::scan() const {
    std::vector<Index::Record> found;
    for (const auto& folder : folders_in(externals_folder(root_))) {
        auto install = read_install(folder);
        if (install && install->node->external && metadata(*install->node) == folder)
            found.push_back({std::move(*install), State::installed});
    }
    scan_below(root_, root_, found);
    return found;
}

Index Tree::scanned_into_memory() const {
    index_is_stored_ = false;
    auto index = Index::in_memory();
    index.fill([this] { return scan(); });
    return index;
}

Index Tree::mended() const {
    const fs::path file = index_file(root_);
    // Others would lose the installs that this user cannot see.
    if (std::vector<Index::Record> seen; !options_.mends_index ||
                                         ::access(file.c_str(), W_OK) != 0 ||
                                         !scan_below(root_, root_, seen))
        return scanned_into_memory();
    Tree whole(root_);
    whole.reindex();
    index_is_stored_ = true;
    return Index::open(file);
}

Index& Tree::reader() const {
    if (index_) return *index_;
    try {
        if (auto stored = Index::open(index_file(root_)); stored.is_filled()) {
            stored.when_damaged([this] { return mended(); });
            index_is_stored_ = true;
            return *(index_ = std::make_unique<Index>(std::move(stored)));
        }
    } catch (const sqlite::Damaged&) {
        return *(index_ = std::make_unique<Index>(mended()));
    } catch (const sqlite::Unusable&) {  // NOLINT(bugprone-empty-catch): the prefixes will tell
    }
    return *(index_ = std::make_unique<Index>(scanned_into_memory()));
}

Index& Tree::writer() {
    if (!index_is_stored_) connect(false);
    return *index_;
}

// Returns how many installs a scan found, if there was one.
std::size_t Tree::connect(bool always_scan) {
    const auto file = index_file(root_);
    make_folders(file.parent_path());
    const auto attempt = [&] {
        index_is_stored_ = false;
        index_.reset();
        auto index = Index::create(file);
        const bool must_scan = always_scan || !index.is_filled();
        const auto found = must_scan ? index.fill([this] { return scan(); }) : 0;
        index.when_damaged([this] { return mended(); });
        index_ = std::make_unique<Index>(std::move(index));
        index_is_stored_ = true;
        return found;
    };
    try {
        return attempt();
    } catch (const sqlite::Damaged&) {  // NOLINT(bugprone-empty-catch): see below
    }
    // Many may meet the damage at once, and none may empty what another has just mended.
    const auto turn = lock_claims(root_);
    try {
        return attempt();
    } catch (const sqlite::Damaged&) {
        // SQLite takes an empty file for a new one, and drops its journal.
        fs::resize_file(file, 0);
        return attempt();
    }
}

}  // namespace weft::store
