#include "modules/naming.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "spec/path_format.hpp"

namespace weft::modules {
namespace {

// "{prefix.share.man}" is "{prefix}/share/man".
std::string with_folders_outside(std::string text) {
    constexpr std::string_view field = "prefix.";
    for (auto at = text.find(field); at != std::string::npos; at = text.find(field, at + 1)) {
        const auto end = text.find_first_of("{}", at);
        if (end == std::string::npos || text[end] != '}') continue;
        const auto start = at + field.size();
        text.replace(at, end + 1 - at,
                     "prefix}/" + replace_all(text.substr(start, end - start), ".", "/"));
    }
    return text;
}

}  // namespace

Naming::Naming(Settings settings, const recipe::Catalog& catalog, const store::Store& store)
    : settings_(std::move(settings)), matcher_(catalog), store_(store) {
    format_.prefix = [&store](const spec::Node& node) { return store.prefix(node).string(); };
}

std::string Naming::fill(const Pattern& pattern, const spec::Node& node) const {
    try {
        return spec::format(node, with_folders_outside(pattern.text), format_);
    } catch (const Error& fault) {
        throw Error(pattern.origin, fault.what(), fault.hint());
    }
}

std::string Naming::name_for(const spec::NodePtr& node, const Place& place) const {
    const Pattern& projection = *matcher_.first(*node, settings_.projections);
    std::vector<std::string> folders;
    for (std::string& part : spec::folders_of(projection.text)) {
        std::string folder = spec::as_file_name(fill({std::move(part), projection.origin}, *node));
        if (!folder.empty() && folder != ".") folders.push_back(std::move(folder));
    }

    std::vector<std::string> words{join(folders, "/")};
    for (const auto& [wanted, pattern] : place.rule.suffixes) {
        if (!matcher_.contains(node, wanted)) continue;
        std::string suffix = fill(pattern, *node);
        if (std::count(words.begin() + 1, words.end(), suffix) == 0)
            words.push_back(std::move(suffix));
    }
    // Nobody types a hidden name, so it may as well be one that cannot clash.
    if (const std::size_t length = place.hidden ? 7 : settings_.hash_length; length > 0)
        words.push_back(node->hash.substr(0, length));

    std::string name = join(words, "-");
    if (folders.empty() || name.ends_with('/') || std::ranges::count(split(name, '/'), "..") > 0) {
        throw Error(projection.origin,
                    fmt::format("'{}' cannot be the name of {}'s module", name, node->name));
    }
    return name;
}

const UpstreamModule* Naming::upstream_module(const spec::Node& node) const {
    if (settings_.upstream_roots.empty()) return nullptr;
    if (!node.external && !store_.is_upstream(node)) return nullptr;
    if (!upstream_modules_) upstream_modules_ = read_upstream_modules(settings_.upstream_roots);
    const auto found = upstream_modules_->find(node.hash);
    return found == upstream_modules_->end() ? nullptr : &found->second;
}

Place Naming::place_if(const spec::NodePtr& node, bool is_explicit) const {
    Place place;
    place.excluded = ((settings_.exclude_implicits && !is_explicit) ||
                      matcher_.matches_any(*node, settings_.exclude)) &&
                     !matcher_.matches_any(*node, settings_.include);
    if (place.excluded) return place;
    if (const UpstreamModule* theirs = upstream_module(*node))
        return {.is_upstreams = true, .name = theirs->name, .file = theirs->file};

    const bool is_lmod = settings_.kind == Kind::lmod;
    for (const auto& [wanted, rule] : settings_.rules) {
        if (matcher_.matches(*node, wanted)) place.rule.add(rule);
    }
    if (is_lmod) place.standing = standing_of(*node, settings_, matcher_);
    const bool is_provider = std::ranges::any_of(
        place.standing.families, [](const std::string& level) { return level != "compiler"; });
    place.hidden = settings_.hide_implicits && !is_explicit && !is_provider;
    place.is_default = matcher_.matches_any(*node, settings_.defaults);
    place.name = name_for(node, place);
    place.base = settings_.root;
    if (settings_.arch_folder)
        place.base /= spec::format(*node, is_lmod ? "{platform}-{os}-{target.family}" : "{arch}");
    place.file = place.base / place.standing.folder / (is_lmod ? place.name + ".lua" : place.name);
    return place;
}

const Place& Naming::place(const store::Install& install) {
    const std::string& hash = install.node->hash;
    if (const auto known = places_.find(hash); known != places_.end()) return known->second;
    return places_.emplace(hash, place_if(install.node, install.is_explicit)).first->second;
}

const Place& Naming::place(const spec::NodePtr& node) {
    if (const auto known = places_.find(node->hash); known != places_.end()) return known->second;
    const bool matters = settings_.exclude_implicits || settings_.hide_implicits;
    const auto installs = matters ? store_.with_hash(node->hash) : std::vector<store::Install>();
    return place(installs.empty() ? store::Install{node} : installs.front());
}

}  // namespace weft::modules
