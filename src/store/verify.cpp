#include "store/verify.hpp"

#include <unistd.h>

#include <cerrno>

#include "base/error.hpp"
#include "base/file.hpp"
#include "spec/json.hpp"
#include "store/locks.hpp"
#include "store/receipt.hpp"

namespace weft::store {
namespace {

constexpr const char* receipt_name = ".weft/install.json";

// Without it, `reindex` would lose the install.
bool has_its_spec(const fs::path& file, const spec::Node& node) {
    try {
        return spec::from_json(read_file(file))->hash == node.hash;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

Verdict verify(const Store& store, const spec::NodePtr& node) {
    using State = Verdict::State;
    const auto in_use = try_lock_to_use(store, {node});
    if (!in_use || store.with_hash(node->hash).empty()) return {State::changing};

    const fs::path prefix = store.prefix(*node);
    const fs::path spec_file = store.metadata(*node) / "spec.json";
    if (::access(prefix.c_str(), R_OK | X_OK) != 0 && errno == EACCES)
        return {State::damaged, {{Damage::Kind::unreadable, "."}}};
    if (!store.has(*node)) {
        const bool is_its_own = has_its_spec(spec_file, *node);
        return {State::damaged, {{Damage::Kind::missing, is_its_own ? receipt_name : "."}}};
    }
    std::ignore = read_receipt(store.metadata(*node), node);  // it refuses a newer format
    const auto found = find_damage(prefix);
    Verdict verdict{found ? State::whole : State::no_manifest,
                    found.value_or(std::vector<Damage>())};
    if (!store.is_upstream(*node) && !has_its_spec(spec_file, *node))
        verdict.damage.push_back({Damage::Kind::changed, spec_file.lexically_relative(prefix)});
    if (!verdict.damage.empty()) verdict.state = State::damaged;
    return verdict;
}

void restore_receipt(Store& store, const Install& install) {
    const auto lock = try_lock_to_make(store, *install.node);
    const auto damage = lock ? verify(store, install.node).damage : std::vector<Damage>();
    if (!damage.empty() && damage.front().name == receipt_name)
        store.add(install.node, install.is_explicit);
}

}  // namespace weft::store
