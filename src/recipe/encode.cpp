#include "recipe/encode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/digest.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "index_generated.h"
#include "recipe/code_hash.hpp"
#include "recipe/recipe.hpp"

namespace weft::recipe {
namespace {

using flatbuffers::Offset;
template <class Table>
using Offsets = std::vector<Offset<Table>>;
using Texts = std::vector<std::string_view>;

template <class Root>
std::string finish(flatbuffers::FlatBufferBuilder& builder, Offset<Root> root) {
    builder.Finish(root);
    return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

std::string hash_code(const Texts& files) {
    Hasher hasher;
    for (const auto file : files) hasher.update(canonical_code(read_file(file)));
    return base32(hasher.finish());
}

// Reads the words in the order that python/weft_worker/describe.py writes them. The order in which
// arguments are evaluated is not defined, so each word is named before it is used.
class Encoder {
public:
    Encoder(std::string_view name, Words words, SpecCache& cache)
        : name_(name), words_(words), cache_(cache) {
        id(cache_.all_of({}));  // `always`
    }

    // The directive that is being read.
    [[nodiscard]] std::optional<Origin> origin() const {
        if (files_.empty()) return std::nullopt;
        return Origin{std::string(files_[place_.file()]), static_cast<int>(place_.line())};
    }

    std::string encode() {
        const auto description = string(words_.text());
        const auto homepage = string(words_.text());
        const auto git = string(words_.text());
        const auto build_class = string(words_.text());
        const bool has_code = words_.flag();
        const bool has_runtime_rules = words_.flag();
        const bool is_python_module = words_.flag();
        const auto tags = strings(words_.texts());
        const auto maintainers = strings(words_.texts());
        files_ = words_.texts();
        const auto code_hash = hash_code(files_);
        for (auto left = words_.number(); left > 0; --left) directive();

        const auto edition = std::chrono::system_clock::now().time_since_epoch().count();
        Offsets<fb::Version> versions;
        for (const auto& [version, table] : versions_) versions.push_back(table);
        Offsets<fb::Variant> variants;
        for (const auto& [name, group] : variants_) {
            for (const auto& definition : group.live) variants.push_back(definition.second);
        }
        return finish(
            out_, fb::CreateRecipe(
                      out_, 0, edition, strings(files_), string(code_hash), has_code,
                      has_runtime_rules, is_python_module, tags, git, description, homepage,
                      build_class, maintainers, list(licenses_), strings(specs_), list(versions),
                      list(variants), list(dependencies_), list(conflicts_), list(requirements_),
                      list(provides_), list(patches_), list(resources_), strings(virtuals_),
                      strings(patched_), strings(needs_), strings(demands_)));
    }

private:
    struct Definitions {
        std::vector<std::pair<const spec::Spec*, Offset<fb::Variant>>> live;
        std::uint32_t count = 0;
    };

    void directive() {
        const auto kind = words_.text();
        if (kind == "file") {
            const auto file = words_.text();
            const auto at = std::ranges::find(files_, file) - files_.begin();
            if (at == std::ssize(files_)) files_.push_back(file);
            place_ = fb::Place(at, 0);
            return;
        }
        place_ = fb::Place(place_.file(), words_.number());
        const auto& when = cache_.all_of(words_.texts());
        if (kind == "depends_on") return depends_on(id(when));
        if (kind == "conflicts") return conflicts(id(when));
        if (kind == "version") return version();
        if (kind == "variant") return variant(when);
        if (kind == "requires") return requirement(id(when));
        if (kind == "provides") return provides(id(when));
        if (kind == "patch") return patches_.push_back(patch(id(when)));
        auto& values = kind == "license" ? licenses_ : resources_;
        values.push_back(fb::CreateValue(out_, string(words_.text()), id(when)));
    }

    void version() {
        const auto text = words_.text();
        const bool preferred = words_.flag();
        const bool deprecated = words_.flag();
        const auto commit = string(words_.text());
        const bool from_git = words_.flag();
        const auto source_id = string(words_.text());
        versions_[spec::Version::parse(text)] = fb::CreateVersion(
            out_, string(text), preferred, deprecated, commit, from_git, source_id, &place_);
    }

    void variant(const ParsedSpec& when) {
        using Kind = spec::Variant::Kind;
        const auto name = words_.text();
        const auto kind_name = words_.text();
        auto kind = kind_name == "multi" ? Kind::multi : Kind::single;
        if (kind_name == "boolean") kind = Kind::boolean;
        const bool sticky = words_.flag();
        const bool open = words_.flag();
        const bool validated = words_.flag();
        const auto description = string(words_.text());
        const auto defaults = strings(words_.texts());
        Offsets<fb::Value> values;
        for (auto left = words_.number(); left > 0; --left) {
            const auto text = string(words_.text());
            values.push_back(fb::CreateValue(out_, text, id(cache_.all_of(words_.texts()))));
        }
        Offsets<fb::Texts> sets;
        for (auto left = words_.number(); left > 0; --left) {
            sets.push_back(fb::CreateTexts(out_, strings(words_.texts())));
        }
        const auto accepted = strings(words_.texts());

        auto& group = variants_[name];
        std::erase_if(group.live, [&](const auto& old) { return old.first->satisfies(when.spec); });
        group.live.emplace_back(
            &when.spec,
            fb::CreateVariant(out_, string(name), id(when), static_cast<std::uint8_t>(kind), sticky,
                              open, validated, defaults, list(values), list(sets), description,
                              &place_, group.count++, accepted));
    }

    Offset<fb::Patch> patch(SpecId when) {
        const auto sha256 = string(words_.text());
        const auto how = string(words_.text());
        const auto source_id = string(words_.text());
        return fb::CreatePatch(out_, sha256, when, patch_count_++, how, &place_, source_id);
    }

    void depends_on(SpecId when) {
        const auto& wanted = parse(words_.text());
        const auto types = words_.dependency_types();
        const bool extends = words_.flag();
        Offsets<fb::Patch> patches;
        for (auto left = words_.number(); left > 0; --left) {
            patches.push_back(patch(id(cache_.all_of(words_.texts()))));
        }
        add_dependency(wanted, when, types, extends, patches);
        if (const auto implied = words_.text(); !implied.empty()) {
            add_dependency(parse(implied), when, spec::dep::build | spec::dep::run, false, {});
        }
    }

    void add_dependency(const ParsedSpec& wanted, SpecId when, spec::DepTypes types, bool extends,
                        const Offsets<fb::Patch>& patches) {
        const auto& name = wanted.spec.name;
        if (name.empty()) throw Error(fmt::format("the dependency '{}' has no name", wanted.text));
        if (name == name_) throw Error(name + " cannot depend on itself");
        if (!std::ranges::all_of(wanted.spec.edges, &spec::Edge::direct)) {
            throw Error(
                fmt::format("'{}': write one depends_on() a package, without ^", wanted.text));
        }
        needs_.insert(name);
        if (!patches.empty()) patched_.insert(name);
        note_demands(wanted.spec);
        dependencies_.push_back(
            fb::CreateDependency(out_, id(wanted), when, types, extends, list(patches), &place_));
    }

    void conflicts(SpecId when) {
        const auto spec = id(parse(words_.text()));
        conflicts_.push_back(fb::CreateConflict(out_, spec, when, string(words_.text()), &place_));
    }

    void requirement(SpecId when) {
        std::vector<SpecId> alternatives;
        for (const auto text : words_.texts()) {
            const auto& alternative = parse(text);
            note_demands(alternative.spec);
            alternatives.push_back(id(alternative));
        }
        const bool exactly_one = words_.flag();
        const auto message = string(words_.text());
        requirements_.push_back(
            fb::CreateRequirement(out_, list(alternatives), when, exactly_one, message, &place_));
    }

    void provides(SpecId when) {
        std::vector<SpecId> virtuals;
        for (const auto text : words_.texts()) {
            const auto& provided = parse(text);
            if (provided.spec.name.empty() || provided.spec.name == name_) {
                throw Error(fmt::format("'{}' does not name a virtual package", text));
            }
            virtuals_.insert(provided.spec.name);
            virtuals.push_back(id(provided));
        }
        provides_.push_back(fb::CreateProvides(out_, list(virtuals), when, &place_));
    }

    void note_demands(const spec::Spec& wanted) {
        if (!wanted.name.empty() && wanted.name != name_) {
            for (const auto& variant : wanted.variants) {
                for (const auto& value : variant.values) {
                    demands_.insert(wanted.name + ' ' + variant.name + ' ' + value);
                }
            }
        }
        for (const auto& edge : wanted.edges) note_demands(edge.spec);
    }

    const ParsedSpec& parse(std::string_view text) { return cache_.all_of({&text, 1}); }

    SpecId id(const ParsedSpec& parsed) {
        const auto [at, is_new] = ids_.try_emplace(parsed.text, specs_.size());
        if (is_new) specs_.push_back(parsed.text);
        return at->second;
    }

    // Empty texts and lists are left out, and a repeated text is written once.
    Offset<flatbuffers::String> string(std::string_view text) {
        if (text.empty()) return 0;
        auto& offset = written_[text];
        if (offset.IsNull()) offset = out_.CreateString(text.data(), text.size());
        return offset;
    }

    template <class Item>
    Offset<flatbuffers::Vector<Item>> list(const std::vector<Item>& items) {
        return items.empty() ? 0 : out_.CreateVector(items);
    }

    template <class Range>
    Offset<flatbuffers::Vector<Offset<flatbuffers::String>>> strings(const Range& texts) {
        Offsets<flatbuffers::String> offsets;
        for (const auto& text : texts) {
            offsets.push_back(text.empty() ? out_.CreateString("") : string(text));
        }
        return list(offsets);
    }

    std::string_view name_;
    Words words_;
    SpecCache& cache_;
    flatbuffers::FlatBufferBuilder out_;
    std::unordered_map<std::string_view, Offset<flatbuffers::String>> written_;
    std::unordered_map<std::string_view, SpecId> ids_;
    Texts specs_;
    Texts files_;
    fb::Place place_;
    std::uint32_t patch_count_ = 0;

    std::map<spec::Version, Offset<fb::Version>, std::greater<>> versions_;
    std::map<std::string_view, Definitions> variants_;
    Offsets<fb::Dependency> dependencies_;
    Offsets<fb::Conflict> conflicts_;
    Offsets<fb::Requirement> requirements_;
    Offsets<fb::Provides> provides_;
    Offsets<fb::Patch> patches_;
    Offsets<fb::Value> resources_;
    Offsets<fb::Value> licenses_;
    std::set<std::string_view> virtuals_;
    std::set<std::string_view> patched_;
    std::set<std::string_view> needs_;
    std::set<std::string> demands_;
};

}  // namespace

const ParsedSpec& SpecCache::all_of(std::span<const std::string_view> texts) {
    key_.clear();
    for (const auto text : texts) key_.append(text).push_back('\0');
    if (const auto found = parsed_.find(key_); found != parsed_.end()) return found->second;

    auto all = texts.empty() ? spec::Spec{} : spec::Spec::parse(texts.front());
    for (std::size_t i = 1; i < texts.size(); ++i) all.constrain(spec::Spec::parse(texts[i]));
    auto text = all.str();
    return parsed_.emplace(key_, ParsedSpec{std::move(all), std::move(text)}).first->second;
}

std::string encode_recipe(std::string_view name, const std::string& file, Words description,
                          SpecCache& specs) {
    Encoder encoder(name, description, specs);
    try {
        return encoder.encode();
    } catch (const Error& error) {
        return encode_failure(encoder.origin().value_or(Origin{file}), error.what());
    }
}

std::string encode_failure(const Origin& where, std::string_view message) {
    flatbuffers::FlatBufferBuilder out;
    const auto failure =
        fb::CreateFailureDirect(out, where.file.c_str(), where.line, std::string(message).c_str());
    return finish(out, fb::CreateRecipe(out, failure));
}

}  // namespace weft::recipe
