#include "solve/cause.hpp"

#include <array>

#include "base/text.hpp"

namespace weft::solve {
namespace {

// The types of an edge never help a reader.
std::string plain_text(spec::Spec spec) {
    for (spec::Edge& edge : spec.edges) edge.types = 0;
    return spec.str();
}

}  // namespace

std::string Cause::text() const {
    std::vector<std::string> alternatives;
    alternatives.reserve(objects.size());
    for (const spec::Spec& each : objects) alternatives.push_back(plain_text(each));
    std::vector<std::string> words{plain_text(subject), verb, join(alternatives, " or ")};
    std::erase(words, "");
    std::string sentence = join(words, " ");
    const std::string remark = join(split_words(message), " ");
    if (remark.empty()) return sentence;
    return sentence.ends_with(':') ? sentence + " (" + remark + ")" : sentence + ": " + remark;
}

std::string_view name_of(Cause::Kind kind) {
    constexpr auto names = std::to_array<std::string_view>(
        {"request", "mention", "supposition", "dependency", "only_when", "no_other_way", "conflict",
         "requirement", "provision", "variant", "sticky", "no_version", "deprecated",
         "not_buildable", "must_exist", "compiler_mixing", "rule"});
    static_assert(names.size() == static_cast<std::size_t>(Cause::Kind::rule) + 1);
    return names.at(static_cast<std::size_t>(kind));
}

spec::Spec about(std::string_view package, spec::Spec spec) {
    spec.name = package;
    return spec;
}

std::vector<spec::Spec> parts_of(const spec::Spec& node) {
    std::vector<spec::Spec> parts;
    if (!node.versions.is_any()) parts.push_back({.versions = node.versions});
    for (const spec::Variant& variant : node.variants) parts.push_back({.variants = {variant}});
    if (!node.repo.empty() || !node.hash.empty())
        parts.push_back({.repo = node.repo, .hash = node.hash});
    if (!node.flags.empty()) parts.push_back({.flags = node.flags});
    if (node.arch != spec::Arch{}) parts.push_back({.arch = node.arch});
    for (const spec::Edge& edge : node.edges) {
        if (edge.direct) parts.push_back({.edges = {edge}});
    }
    for (spec::Spec& part : parts) part.name = node.name;
    return parts;
}

}  // namespace weft::solve
