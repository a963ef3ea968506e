#include "store/store.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <ctime>
#include <unordered_set>

#include "base/file.hpp"
#include "store/index.hpp"
#include "store/receipt.hpp"

namespace weft::store {
namespace {

using State = Index::State;

constexpr const char* own_folder = ".weft";  // in the root, and in each prefix

fs::path index_file(const fs::path& root) {
    return root / own_folder / "index.sqlite";
}

fs::path externals_folder(const fs::path& root) {
    return root / own_folder / "externals";
}

// A git ref may hold `/` and `=`, and a spec.json anything.
std::string as_file_name(std::string name) {
    for (char& c : name) {
        if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '.' && c != '-' && c != '+') {
            c = '_';
        }
    }
    return name;
}

std::string folder_name(const spec::Node& node) {
    return as_file_name(fmt::format("{}-{}-{}", node.name, node.version.str(), node.hash));
}

std::vector<fs::path> folders_in(const fs::path& parent) {
    std::vector<fs::path> folders;
    std::error_code ignored;  // what cannot be listed holds no installs for this user
    for (const auto& entry : fs::directory_iterator(parent, ignored)) {
        if (entry.is_directory(ignored)) folders.push_back(entry.path());
    }
    return folders;
}

std::vector<Install> settle(const Store& store, std::vector<Index::Record> records) {
    std::vector<Install> installs;
    installs.reserve(records.size());
    for (Index::Record& record : records) {
        if (record.state == State::installed || store.has(*record.install.node)) {
            installs.push_back(std::move(record.install));
        }
    }
    return installs;
}

// The installs through whose edges something uses the virtual that `constraint` names.
std::vector<Install> providers(std::vector<Install> installs, const spec::Spec& constraint) {
    std::unordered_set<const spec::Node*> found;
    for (const auto& install : installs) {
        for (const auto& edge : install.node->dependencies) {
            if (std::ranges::binary_search(edge.virtuals, constraint.name)) {
                found.insert(edge.node.get());
            }
        }
    }
    // A version on a virtual is the interface's, which only recipes know.
    auto rest = constraint;
    rest.name.clear();
    rest.versions = {};
    std::erase_if(installs, [&](const Install& install) {
        return !found.contains(install.node.get()) || !install.node->satisfies(rest);
    });
    return installs;
}

}  // namespace

Store::Store(const fs::path& root) : root_(fs::absolute(root).lexically_normal()) {
    if (!root_.has_filename()) root_ = root_.parent_path();
}
Store::Store(Store&&) noexcept = default;
Store& Store::operator=(Store&&) noexcept = default;
Store::~Store() = default;

fs::path Store::prefix(const spec::Node& node) const {
    if (node.external) return node.external->prefix;
    return root_ / as_file_name(node.arch.platform + '-' + node.arch.target) / folder_name(node);
}

fs::path Store::metadata(const spec::Node& node) const {
    return node.external ? externals_folder(root_) / folder_name(node) : prefix(node) / own_folder;
}

bool Store::has(const spec::Node& node) const {
    return ::access(receipt_file(metadata(node)).c_str(), F_OK) == 0;
}

std::vector<spec::NodePtr> Store::installed(std::string_view name) const {
    auto installs = named(name);
    std::vector<spec::NodePtr> nodes;
    nodes.reserve(installs.size());
    for (auto& install : installs) nodes.push_back(std::move(install.node));
    return nodes;
}

std::vector<Install> Store::named(std::string_view name) const {
    return settle(*this, reader().named(name));
}

std::vector<Install> Store::with_hash(std::string_view hash_prefix) const {
    return settle(*this, reader().with_hash(hash_prefix));
}

std::vector<Install> Store::all() const {
    return settle(*this, reader().all());
}

std::vector<Install> Store::matching(const spec::Spec& constraint) const {
    auto installs = !constraint.hash.empty()  ? with_hash(constraint.hash)
                    : constraint.name.empty() ? all()
                                              : named(constraint.name);
    if (installs.empty() && !constraint.name.empty()) return providers(all(), constraint);
    std::erase_if(installs, [&](const Install& i) { return !i.node->satisfies(constraint); });
    return installs;
}

std::vector<Install> Store::dependents(const std::vector<spec::NodePtr>& nodes,
                                       spec::DepTypes types) const {
    auto installs = all();
    std::vector<spec::NodePtr> roots;
    roots.reserve(installs.size());
    for (const auto& install : installs) roots.push_back(install.node);

    std::unordered_set<std::string_view> reaching;
    for (const auto& node : nodes) reaching.insert(node->hash);
    for (const auto& node : spec::postorder(roots, types)) {
        if (std::ranges::any_of(node->dependencies, [&](const spec::Dependency& edge) {
                return (edge.types & types) != 0 && reaching.contains(edge.node->hash);
            })) {
            reaching.insert(node->hash);
        }
    }
    for (const auto& node : nodes) reaching.erase(node->hash);
    std::erase_if(installs, [&](const Install& i) { return !reaching.contains(i.node->hash); });
    return installs;
}

void Store::add(const spec::NodePtr& node, bool is_explicit) {
    const Install install{node, is_explicit, std::time(nullptr)};
    write_spec(metadata(*node), node);
    writer().put({&install, 1}, State::unsure);
    write_receipt(metadata(*node), install);
    writer().put({&install, 1}, State::installed);
}

void Store::keep(const spec::NodePtr& node, bool is_explicit) {
    const auto known = with_hash(node->hash);
    const bool must_mark = is_explicit && (known.empty() || !known.front().is_explicit);
    if (!must_mark && !known.empty() && index_is_stored_) return;
    if (::access(root_.c_str(), W_OK) != 0) return;  // a reader may ask for what is there

    auto install = read_receipt(metadata(*node), node);
    if (!install) return;
    if (is_explicit && !install->is_explicit) {
        install->is_explicit = true;
        write_receipt(metadata(*node), *install);
    }
    writer().put({&*install, 1}, State::installed);
}

void Store::remove(const spec::NodePtr& node) {
    auto known = with_hash(node->hash);
    if (auto install = read_receipt(metadata(*node), node)) known = {*install};
    if (!known.empty()) {
        writer().put(known, State::unsure);
        remove_tree(receipt_file(metadata(*node)));
        writer().put(known, State::absent);
    }
    remove_tree(node->external ? metadata(*node) : prefix(*node));
}

void Store::enter(std::span<const Install> installs) {
    writer().put(installs, State::installed);
}

std::size_t Store::reindex() {
    return connect(true);
}

void Store::open_for_writing() {
    make_folders(root_ / own_folder);
    if (::access((root_ / own_folder).c_str(), W_OK) != 0) {
        throw_errno("cannot write to the store " + root_.string());
    }
    writer();
}

std::vector<Install> Store::scan() const {
    auto places = folders_in(externals_folder(root_));
    for (const auto& family : folders_in(root_)) {
        for (const auto& folder : folders_in(family)) places.push_back(folder / own_folder);
    }
    std::vector<Install> installs;
    for (const auto& place : places) {
        // A copy under another name is no install: its run paths point elsewhere.
        auto install = read_install(place);
        if (install && metadata(*install->node) == place) installs.push_back(std::move(*install));
    }
    return installs;
}

Index& Store::reader() const {
    if (index_) return *index_;
    try {
        if (auto stored = Index::open(index_file(root_)); stored.is_filled()) {
            index_ = std::make_unique<Index>(std::move(stored));
            index_is_stored_ = true;
            return *index_;
        }
    } catch (const sqlite::Unusable&) {  // NOLINT(bugprone-empty-catch): the prefixes will tell
    }
    index_ = std::make_unique<Index>(Index::in_memory());
    index_->fill([this] { return scan(); });
    return *index_;
}

Index& Store::writer() {
    if (!index_is_stored_) connect(false);
    return *index_;
}

// Returns how many installs a scan found, if there was one.
std::size_t Store::connect(bool always_scan) {
    const auto file = index_file(root_);
    make_folders(file.parent_path());
    const auto attempt = [&] {
        index_is_stored_ = false;
        index_.reset();
        auto index = Index::create(file);
        const bool must_scan = always_scan || !index.is_filled();
        const auto found = must_scan ? index.fill([this] { return scan(); }) : 0;
        index_ = std::make_unique<Index>(std::move(index));
        index_is_stored_ = true;
        return found;
    };
    try {
        return attempt();
    } catch (const sqlite::Damaged&) {
        fs::resize_file(file,
                        0);  // SQLite takes an empty file for a new one, and drops its journal
        return attempt();
    }
}

}  // namespace weft::store
