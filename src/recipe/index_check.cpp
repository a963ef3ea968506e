#include "recipe/index_check.hpp"

#include "recipe/inputs.hpp"
#include "spec/spec.hpp"

namespace weft::recipe {
namespace {

// A list that is absent is empty.
template <class Item>
bool every(const flatbuffers::Vector<Item>* items, const auto& holds) {
    for (flatbuffers::uoffset_t i = 0; items != nullptr && i < items->size(); ++i) {
        if (!holds(items->Get(i))) return false;
    }
    return true;
}

// Whether each kind of directive names only files and specs that its recipe has.
struct Bounds {
    std::uint32_t files;
    std::uint32_t specs;

    bool operator()(std::uint32_t spec) const { return spec < specs; }
    bool operator()(const fb::Value* v) const { return v->when() < specs; }
    bool operator()(const fb::Version* v) const { return v->place()->file() < files; }
    bool operator()(const fb::Patch* p) const { return fits(p); }
    bool operator()(const fb::Conflict* c) const { return fits(c) && c->spec() < specs; }
    bool operator()(const fb::Provides* p) const { return fits(p) && every(p->virtuals(), *this); }
    bool operator()(const fb::Requirement* r) const {
        return fits(r) && every(r->alternatives(), *this);
    }
    bool operator()(const fb::Dependency* d) const {
        return fits(d) && d->spec() < specs && every(d->patches(), *this);
    }
    bool operator()(const fb::Variant* v) const {
        return fits(v) && every(v->values(), *this) &&
               v->kind() <= static_cast<int>(spec::Variant::Kind::multi);
    }

    bool fits(const auto* directive) const {
        return directive->when() < specs && directive->place()->file() < files;
    }
};

}  // namespace

bool is_consistent(const fb::Recipe& recipe) {
    if (recipe.failure() != nullptr) return true;
    if (recipe.files() == nullptr || recipe.specs() == nullptr) return false;
    const Bounds in{recipe.files()->size(), recipe.specs()->size()};
    return in.files > 0 && in.specs > 0 && every(recipe.licenses(), in) &&
           every(recipe.versions(), in) && every(recipe.variants(), in) &&
           every(recipe.dependencies(), in) && every(recipe.conflicts(), in) &&
           every(recipe.requirements(), in) && every(recipe.provides(), in) &&
           every(recipe.patches(), in) && every(recipe.resources(), in);
}

bool is_consistent(const fb::Inputs& inputs) {
    return every(inputs.items(), [](const fb::Input* input) {
        return input->kind() <= static_cast<int>(Input::Kind::host);
    });
}

}  // namespace weft::recipe
