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
#include "store/scan.hpp"
#include "store/unfinished.hpp"

namespace weft::store {
namespace {

using State = Index::State;

}  // namespace

Tree::Tree(const fs::path& root, Options options)
    : root_(normal_path(fs::absolute(root))),
      options_(std::move(options)),
      index_(root_, options_.mends_index) {}

// Remembered, since it may take a recipe to tell, and a build's threads must not read those.
std::string Tree::projected(const spec::Node& node) const {
    if (const auto known = projected_.find(node.hash); known != projected_.end())
        return known->second;
    return projected_[node.hash] = projected_place(node, root_, options_);
}

std::string Tree::place(const spec::Node& node) const {
    const bool all_are_usual = options_.projections.empty() && options_.padded_length == 0 &&
                               !index_.reader().has_places();
    if (all_are_usual) return usual_place(node);
    auto listed = index_.reader().place(node);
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
    return index_.reader().place(node).has_value();
}

bool Tree::owns_place(const spec::Node& node) const {
    if (node.external || place(node) == usual_place(node)) return true;
    const auto claim = read_claim(prefix(node));
    return claim && claim->hash == node.hash;
}

bool Tree::has(const spec::Node& node) const {
    if (has_receipt(metadata(node)) && owns_place(node)) return true;
    // Another weft may just have put it where its own settings say.
    return !node.external && index_.reader().refresh(node) && has_receipt(metadata(node)) &&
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
    return settle(index_.reader().named(name));
}

std::vector<Install> Tree::with_hash(std::string_view hash_prefix) const {
    return settle(index_.reader().with_hash(hash_prefix));
}

std::vector<Install> Tree::all() const {
    return settle(index_.reader().all());
}

void Tree::require_room(const std::vector<spec::NodePtr>& nodes) const {
    std::vector<Wish> wishes;
    for (const auto& node : nodes) {
        std::ignore = access_of(node->name);  // a mistake in it is better found before a build
        auto wanted = projected(*node);
        if (wanted != usual_place(*node)) wishes.push_back({node.get(), std::move(wanted)});
    }
    if (wishes.empty()) return;
    const auto lock = lock_claims(root_);  // or a prefix that is just being claimed looks foreign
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
    index_.writer().put({&entry, 1});
    write_receipt(folder, entry.install, access);
    entry.state = State::installed;
    index_.writer().put({&entry, 1});
    claimed_.erase(node->hash);
    if (!node->external) Replacement{root_, node->hash, prefix(*node)}.discard_old();
    note_finished(root_, node->hash);
}

void Tree::keep(const spec::NodePtr& node, bool is_explicit) {
    const auto known = with_hash(node->hash);
    const bool must_mark = is_explicit && (known.empty() || !known.front().is_explicit);
    if (!must_mark && !known.empty() && index_.is_stored()) return;
    if (::access(root_.c_str(), W_OK) != 0) return;  // a reader may ask for what is there

    auto install = read_receipt(metadata(*node), node);
    if (!install) return;
    if (is_explicit && !install->is_explicit) {
        install->is_explicit = true;
        write_receipt(metadata(*node), *install, access_of(node->external ? "all" : node->name));
    }
    const auto entry = record(*install, State::installed);
    index_.writer().put({&entry, 1});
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
        index_.writer().put({&entry, 1});
    }
    if (!node->external) Replacement{root_, node->hash, top}.discard_old();
    if (!known.empty()) {
        if (is_ours) remove_receipt(folder);
        entry.state = State::absent;
        index_.writer().put({&entry, 1});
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
    index_.writer().put({&entry, 1});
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
    auto entry = index_.writer().even_if_absent(hash);
    if (entry && entry->state == State::installed) return nullptr;
    if (!lacks_receipt(folder / own_folder) || !lacks_receipt(folder)) return nullptr;
    const bool is_installed = entry && has(*entry->install.node);  // in another place
    if (entry && !is_installed && entry->state != State::absent) {
        entry->state = State::absent;
        index_.writer().put({&*entry, 1});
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
    index_.writer().put(records);
}

std::size_t Tree::reindex() {
    lay_out();
    return index_.rebuild();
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
    index_.writer();
    // Whoever may write every package must be able to lock and list them too.
    if (const auto access = access_of("all")) {
        std::ignore = lock_claims(root_);
        for (const auto& path : {root_, own, index_file(root_), own / "lock", own / "claims"})
            widen_if_mine(path, *access);
    }
}

}  // namespace weft::store
