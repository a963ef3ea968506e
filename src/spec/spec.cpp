// Two abstract specs together: equality, intersection, and merging.

#include "spec/spec.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "spec/canonical.hpp"
#include "spec/print.hpp"
#include "spec/target.hpp"

namespace weft::spec {
namespace {

bool same_edge(const Edge& a, const Edge& b) {
    return a.direct == b.direct && a.propagate == b.propagate && a.types == b.types &&
           a.virtuals == b.virtuals && same_condition(a, b) && a.spec == b.spec;
}

// The edge among `edges` that speaks of the same dependency as `other`, or null.
template <typename Edges>
auto* counterpart(Edges& edges, const Edge& other) {
    decltype(edges.data()) found = nullptr;
    for (auto& edge : edges) {
        if (edge.spec.name != other.spec.name || !same_condition(edge, other)) continue;
        if (edge.spec.name.empty() && !same_edge(edge, other)) continue;
        if (found == nullptr || edge.types == other.types) found = &edge;
    }
    return found;
}

bool differ(const std::string& a, const std::string& b) {
    return !a.empty() && !b.empty() && a != b && a != "*" && b != "*";
}

// Two specs that cannot both hold, and the attribute that is to blame.
struct Clash {
    const Spec* a = nullptr;
    const Spec* b = nullptr;
    std::string_view attribute;
};

std::string_view clashing_attribute(const Spec& a, const Spec& b) {
    if (differ(a.name, b.name)) return "name";
    if (differ(a.repo, b.repo)) return "namespace";
    if (!a.hash.starts_with(b.hash) && !b.hash.starts_with(a.hash)) return "hash";
    if (!a.versions.intersects(b.versions)) return "version";
    for (const auto& variant : b.variants) {
        const auto* own = a.variant(variant.name);
        if (own != nullptr && !own->intersects(variant)) return variant.name;
    }
    if (differ(a.arch.platform, b.arch.platform)) return "platform";
    if (differ(a.arch.os, b.arch.os)) return "os";
    if (differ(a.arch.target, b.arch.target) &&
        target_intersection(a.arch.target, b.arch.target).empty()) {
        return "target";
    }
    return {};
}

std::optional<Clash> find_clash(const Spec& a, const Spec& b) {
    if (const auto attribute = clashing_attribute(a, b); !attribute.empty()) {
        return Clash{&a, &b, attribute};
    }
    for (const auto& edge : b.edges) {
        // Of two edges to one package, only the nearer is meant, whichever spec has them.
        const auto* own = counterpart(a.edges, edge);
        if (own == nullptr || counterpart(b.edges, *own) != &edge) continue;
        if (auto clash = find_clash(own->spec, edge.spec)) return clash;
    }
    return std::nullopt;
}

// Merges constraints that are known not to clash, and remembers whether any was new.
class Merger {
public:
    bool changed = false;

    void merge(Spec& spec, const Spec& other) {
        merge(spec.name, other.name);
        merge(spec.repo, other.repo);
        if (other.hash.size() > spec.hash.size()) set(spec.hash, other.hash);
        if (!other.versions.is_any())
            set(spec.versions, spec.versions.intersection(other.versions));
        for (const auto& variant : other.variants) merge(spec.variants, variant);
        merge(spec.flags, other.flags);
        merge(spec.arch, other.arch);
        for (const auto& edge : other.edges) merge(spec.edges, edge);
    }

private:
    template <typename T>
    void set(T& field, T value) {
        if (field == value) return;
        field = std::move(value);
        changed = true;
    }

    void merge(std::string& field, const std::string& other) {
        if (!other.empty() && (field.empty() || field == "*")) set(field, other);
    }

    void merge(std::vector<std::string>& names, const std::vector<std::string>& others) {
        std::vector<std::string> all;
        std::ranges::set_union(names, others, std::back_inserter(all));
        set(names, std::move(all));
    }

    void merge(Arch& arch, const Arch& other) {
        merge(arch.platform, other.platform);
        merge(arch.os, other.os);
        if (differ(arch.target, other.target)) {
            set(arch.target, target_intersection(arch.target, other.target));
        } else {
            merge(arch.target, other.target);
        }
    }

    void merge(std::vector<Variant>& variants, const Variant& other) {
        const auto own = std::ranges::lower_bound(variants, other.name, {}, &Variant::name);
        if (own == variants.end() || own->name != other.name) {
            variants.insert(own, other);
            changed = true;
            return;
        }
        // An exact list already holds the other's values, or the digests that they abbreviate.
        if (other.exact) {
            set(own->values, other.values);
        } else if (!own->exact) {
            merge(own->values, other.values);
        }
        set(own->exact, own->exact || other.exact);
        set(own->propagate, own->propagate && other.propagate);
        set(own->kind, std::min(own->kind, other.kind));
    }

    void merge(std::vector<Flag>& flags, const std::vector<Flag>& others) {
        const auto count = static_cast<std::ptrdiff_t>(flags.size());
        for (const auto& other : others) {
            const auto end = flags.begin() + count;  // a list may repeat a flag on purpose
            const auto own = std::find_if(flags.begin(), end, [&](const Flag& flag) {
                return flag.kind == other.kind && flag.value == other.value;
            });
            if (own == end) {
                flags.push_back(other);
                changed = true;
            } else if (std::find(flags.begin(), end, other) == end) {
                set(own->propagate, own->propagate && other.propagate);
            }
        }
    }

    void merge(std::vector<Edge>& edges, const Edge& other) {
        auto* own = counterpart(edges, other);
        // An edge that was added a moment ago, for another role of one package, may clash.
        if (own == nullptr || !own->spec.intersects(other.spec)) {
            edges.push_back(other);
            changed = true;
            return;
        }
        merge(own->spec, other.spec);
        merge(own->virtuals, other.virtuals);
        set(own->types, static_cast<DepTypes>(own->types | other.types));
        set(own->direct, own->direct || other.direct);
    }
};

}  // namespace

bool Variant::intersects(const Variant& other) const {
    if (exact) return satisfies(other);
    return other.exact ? other.satisfies(*this) : name == other.name;
}

bool Spec::empty() const {
    return name.empty() && repo.empty() && hash.empty() && versions.is_any() && variants.empty() &&
           flags.empty() && arch == Arch{} && edges.empty();
}

const Variant* Spec::variant(std::string_view variant_name) const {
    const auto found = std::ranges::find(variants, variant_name, &Variant::name);
    return found == variants.end() ? nullptr : &*found;
}

bool Spec::intersects(const Spec& other) const {
    return !find_clash(*this, other);
}

bool Spec::constrain(const Spec& other) {
    if (const auto clash = find_clash(*this, other)) {
        throw Error("'" + clash->a->str() + "' and '" + clash->b->str() +
                    "' cannot both hold: they differ in " + std::string(clash->attribute));
    }
    Merger merger;
    merger.merge(*this, other);
    return merger.changed;
}

// Neither the order of edges nor the grouping of flags makes a difference.
bool operator==(const Spec& a, const Spec& b) {
    return a.name == b.name && a.repo == b.repo && a.hash == b.hash && a.versions == b.versions &&
           a.variants == b.variants && a.arch == b.arch &&
           flags_text(a.flags) == flags_text(b.flags) &&
           std::ranges::is_permutation(a.edges, b.edges, same_edge);
}

}  // namespace weft::spec
