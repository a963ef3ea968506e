#include "recipe/decode.hpp"

#include <functional>

namespace weft::recipe {
namespace {

// A list that is absent is empty.
template <class Item, class Convert>
auto each(const flatbuffers::Vector<Item>* items, Convert convert) {
    std::vector<decltype(convert(items->Get(0)))> result;
    if (items != nullptr) {
        result.reserve(items->size());
        for (const auto item : *items) result.push_back(convert(item));
    }
    return result;
}

std::vector<SpecId> ids(const flatbuffers::Vector<std::uint32_t>* items) {
    return each(items, [](std::uint32_t id) { return id; });
}

// Converts each kind of directive.
struct Decoder {
    std::string_view name;
    std::vector<std::string_view> files;

    [[nodiscard]] Place place(const fb::Place* stored) const {
        return {files[stored->file()], stored->line()};
    }

    VersionDef operator()(const fb::Version* v) const {
        return {view(v->version()), v->preferred(),       v->deprecated(),  view(v->commit()),
                v->from_git(),      view(v->source_id()), place(v->place())};
    }

    VariantDef operator()(const fb::Variant* v) const {
        const auto value = [](const fb::Value* stored) {
            return VariantDef::Value{view(stored->text()), stored->when()};
        };
        const auto set = [](const fb::Texts* stored) { return views(stored->items()); };
        return {.name = view(v->name()),
                .when = v->when(),
                .kind = static_cast<spec::Variant::Kind>(v->kind()),
                .sticky = v->sticky(),
                .defaults = views(v->defaults()),
                .values = each(v->values(), value),
                .open = v->open(),
                .validated = v->validated(),
                .disjoint_sets = each(v->disjoint_sets(), set),
                .description = view(v->description()),
                .place = place(v->place())};
    }

    PatchDef operator()(const fb::Patch* p) const {
        return {view(p->sha256()), p->when(),         p->order(),          name,
                view(p->how()),    place(p->place()), view(p->source_id())};
    }

    DependencyDef operator()(const fb::Dependency* d) const {
        return {d->spec(),
                d->when(),
                d->types(),
                d->extends(),
                each(d->patches(), std::cref(*this)),
                place(d->place())};
    }

    ConflictDef operator()(const fb::Conflict* c) const {
        return {c->spec(), c->when(), view(c->message()), place(c->place())};
    }

    RequirementDef operator()(const fb::Requirement* r) const {
        return {ids(r->alternatives()), r->when(), r->exactly_one(), view(r->message()),
                place(r->place())};
    }

    ProvidesDef operator()(const fb::Provides* p) const {
        return {ids(p->virtuals()), p->when(), place(p->place())};
    }
};

}  // namespace

std::vector<std::string_view> views(const Tables<flatbuffers::String>* texts) {
    return each(texts, view);
}

Recipe decode(const fb::Recipe& stored, std::string_view name, const Repository& repository) {
    const Decoder decoder{name, views(stored.files())};
    const auto convert = std::cref(decoder);
    const auto license = [](const fb::Value* v) { return LicenseDef{view(v->text()), v->when()}; };
    const auto resource = [](const fb::Value* v) {
        return ResourceDef{v->when(), view(v->text())};
    };
    return {
        .name = name,
        .repo = repository.name,
        .file = decoder.files.front(),
        .code_hash = view(stored.code_hash()),
        .embedded = repository.embedded(),
        .has_code = stored.has_code(),
        .has_runtime_rules = stored.has_runtime_rules(),
        .is_python_module = stored.is_python_module(),
        .tags = views(stored.tags()),
        .git = view(stored.git()),
        .about = {view(stored.description()), view(stored.homepage()), view(stored.build_class()),
                  views(stored.maintainers()), each(stored.licenses(), license)},
        .specs = SpecTable(views(stored.specs())),
        .versions = each(stored.versions(), convert),
        .variants = each(stored.variants(), convert),
        .dependencies = each(stored.dependencies(), convert),
        .conflicts = each(stored.conflicts(), convert),
        .requirements = each(stored.requirements(), convert),
        .provides = each(stored.provides(), convert),
        .patches = each(stored.patches(), convert),
        .resources = each(stored.resources(), resource)};
}

}  // namespace weft::recipe
