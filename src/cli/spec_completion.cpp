#include "cli/spec_completion.hpp"

#include <span>

#include "base/text.hpp"
#include "cli/context/context.hpp"
#include "recipe/index.hpp"
#include "store/store.hpp"

namespace weft::cli {
namespace {

// The package that the end of `text` speaks of. The parser is of no use here: it takes only
// finished specs.
std::string_view last_package_in(std::string_view text) {
    std::string_view last;
    for (const std::string_view word : split_words(text)) {
        const std::size_t edge = word.find_last_of("^%");
        const std::string_view node = edge == std::string_view::npos ? word : word.substr(edge + 1);
        const std::size_t end = node.find_first_of("@+~/=");
        const bool is_key = end != std::string_view::npos && node[end] == '=';
        if (end != 0 && !is_key) last = node.substr(0, end);
    }
    return last.substr(last.rfind('.') + 1);  // without a namespace
}

class SpecCompleter {
public:
    SpecCompleter(Context& context, Among among, std::string_view package, std::string_view typed)
        : context_(context), among_(among), package_(package), typed_(typed) {}

    std::vector<Candidate> found;

    void packages() {
        if (among_ == Among::installs) {
            for (const store::Install& each : context_.store().all()) add(each.node->name);
            return;
        }
        for (const std::string_view name : index().names()) add(name);
        for (const std::string_view name : index().virtuals()) add(name);
    }

    void compilers() {
        for (const std::string_view name : index().tagged("compiler")) add(name);
    }

    void hashes() {
        const store::Store& store = context_.store();
        for (const store::Install& each : package_.empty() ? store.all() : store.named(package_))
            add(each.node->hash.substr(0, 7), each.node->name + "@" + each.node->version.str());
    }

    void versions() {
        if (among_ == Among::installs) {
            for (const auto& node : context_.store().installed(package_)) add(node->version.str());
        } else if (const recipe::Recipe* recipe = index().find(package_)) {
            for (const recipe::VersionDef& each : recipe->versions)
                add(each.version, each.deprecated ? "deprecated" : "");
        }
    }

    void switches() {
        for (const recipe::VariantDef& each : variants()) {
            if (each.kind == spec::Variant::Kind::boolean) add(each.name, each.description);
        }
    }

    void keys() {
        for (const recipe::VariantDef& each : variants()) {
            const bool is_a_choice = each.open || each.values.size() > 1;
            if (each.kind != spec::Variant::Kind::boolean && is_a_choice)
                add(std::string(each.name) + "=", each.description);
        }
    }

    void values(std::string_view key) {
        for (const recipe::VariantDef& variant : variants()) {
            if (variant.name != key) continue;
            for (const recipe::VariantDef::Value& each : variant.values) add(each.text);
        }
    }

private:
    // Unchecked, since a name that is a little stale does no harm, and a check takes a stat a
    // recipe.
    const recipe::Index& index() { return context_.unchecked_index(); }

    std::span<const recipe::VariantDef> variants() {
        const recipe::Recipe* recipe = package_.empty() ? nullptr : index().find(package_);
        return recipe == nullptr ? std::span<const recipe::VariantDef>() : recipe->variants;
    }

    void add(std::string_view ending, std::string_view help = {}) {
        found.push_back({std::string(typed_).append(ending), std::string(help)});
    }

    Context& context_;
    Among among_;
    std::string_view package_;
    std::string_view typed_;  // the part of the word that stays
};

}  // namespace

std::vector<Candidate> complete_spec(Context& context, Among among,
                                     const std::vector<std::string>& earlier,
                                     std::string_view word) {
    const std::string_view kept = word.substr(0, word.find_last_of("@+~^%/=,: ") + 1);
    const std::string before = join(earlier, " ") + " " + std::string(kept);
    const std::string_view package = last_package_in(before);
    SpecCompleter completer(context, among, package, kept);
    const std::string_view typed = kept.substr(kept.rfind(' ') + 1);  // in quotes, the last part

    // The mark that says what kind of thing is being typed: in `@=1`, `@1:2` and `@1,2` it is `@`.
    const std::size_t mark = typed.find_last_of("@+~^%/");
    const std::size_t equals = typed.find('=');
    if (mark == std::string_view::npos && equals != std::string_view::npos) {
        completer.values(typed.substr(0, typed.find_first_of(":=")));
    } else if (mark == std::string_view::npos) {
        completer.keys();
        if (completer.found.empty() || word != kept) completer.packages();
    } else if (typed[mark] == '@') {
        completer.versions();
    } else if (typed[mark] == '^') {
        completer.packages();
    } else if (typed[mark] == '%') {
        completer.compilers();
    } else if (typed[mark] == '/') {
        completer.hashes();
    } else {
        completer.switches();
    }
    return std::move(completer.found);
}

}  // namespace weft::cli
