#include "config/site_sources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/text.hpp"

namespace weft::config {
namespace {

constexpr std::size_t sha256_digits = 64;
constexpr std::size_t commit_digits = 40;

std::string hexadecimal(const Value& value, std::size_t digits) {
    std::string text = to_lower(value.text());
    if (text.size() != digits || text.find_first_not_of("0123456789abcdef") != std::string::npos) {
        throw value.mistyped(fmt::format("{} hexadecimal digits", digits));
    }
    return text;
}

// A colon before any slash makes a URL, or git's `host:path`. Anything else is a path.
std::string address_of(const Section& section, const Value& value) {
    const std::string& text = value.text();
    const bool is_url = text.find(':') < text.find('/') && !text.starts_with("file://");
    return is_url ? text : section.path(value).string();
}

void refuse_keys(const Value& entry, Section::Keys keys, std::string_view why) {
    for (const auto key : keys) {
        if (const Value* value = entry.find(key))
            throw value->error(fmt::format("'{}' {}", key, why));
    }
}

Value read_file_source(const Section& section, const Value& entry, SiteSource& source) {
    refuse_keys(entry, {"submodules"}, "is only for a source from git");
    source.id = hexadecimal(entry.required("sha256"), sha256_digits);
    Value fetch = Value::map({Value::of(source.id).named("sha256")});
    if (const Value* url = entry.find("url")) {
        refuse_keys(entry, {"path"}, "and 'url' exclude each other");
        fetch.items.push_back(Value::of(address_of(section, *url)).named("url"));
    } else if (const Value* path = entry.find("path")) {
        fetch.items.push_back(Value::of(section.path(*path)).named("url"));
    }
    return fetch;
}

Value read_git_source(const Section& section, const Value& entry, SiteSource& source) {
    refuse_keys(entry, {"url", "path", "sha256", "expand", "extension"},
                "is not for a source from git");
    Value fetch = Value::map();
    if (const Value* git = entry.find("git")) {
        source.id = address_of(section, *git);
        fetch.items.push_back(Value::of(source.id).named("git"));
    }
    for (const char* key : {"tag", "branch"}) {
        const Value* ref = entry.find(key);
        if (ref == nullptr) continue;
        source.from_git = true;
        source.id += fmt::format(" {}={}", key, ref->text());
        fetch.items.emplace_back(*ref).quoted = true;
    }
    if (const Value* commit = entry.find("commit")) {
        source.from_git = true;
        source.id = source.commit = hexadecimal(*commit, commit_digits);
        fetch.items.push_back(Value::of(source.commit).named("commit"));
    }
    if (!source.from_git) throw entry.error("a source from git needs a branch, a tag or a commit");
    return fetch;
}

// What else decides the tree that is built.
Value read_options(const Value& entry) {
    const auto flag = [](const Value& value) {
        return Value::of(value.boolean() ? "true" : "false").named(value.key);
    };
    const auto texts = [](const Value& value) {
        Value list = Value::list().named(value.key);
        for (auto& text : value.texts())
            list.items.emplace_back(Value::of(std::move(text))).quoted = true;
        return list;
    };
    Value options = Value::map();
    if (const Value* expand = entry.find("expand")) options.items.push_back(flag(*expand));
    if (const Value* type = entry.find("extension"))
        options.items.push_back(Value::of(type->text()).named("extension"));
    if (const Value* which = entry.find("submodules"))
        options.items.push_back(which->is(Value::Kind::list) ? texts(*which) : flag(*which));
    if (const Value* lines = entry.find("prepare")) options.items.push_back(texts(*lines));
    return options;
}

SiteSource read_source(Section& section, const Value& entry) {
    section.check_keys(
        entry, {"version", "url", "path", "sha256", "expand", "extension", "git", "branch", "tag",
                "commit", "submodules", "prepare", "preferred", "deprecated"});
    const Value& version = entry.required("version");
    SiteSource source{.version = parsed(version, spec::Version::parse), .origin = version.origin()};
    if (source.version.is_git()) throw version.mistyped("a plain version such as 1.2 or main");
    if (const Value* preferred = entry.find("preferred")) source.preferred = preferred->boolean();
    if (const Value* old = entry.find("deprecated")) source.deprecated = old->boolean();

    const auto has = [&](std::string_view key) { return entry.find(key) != nullptr; };
    Value fetch = has("git") || has("branch") || has("tag") || has("commit")
                      ? read_git_source(section, entry, source)
                      : read_file_source(section, entry, source);
    if (const Value options = read_options(entry); !options.items.empty()) {
        source.id += " options=" + short_digest(to_json(options));
        fetch.items.insert(fetch.items.end(), options.items.begin(), options.items.end());
    }
    source.fetch = to_json(fetch);
    return source;
}

// As in Spack, text has its variables expanded if they are all set, and a number stays a number.
std::string attribute_json(const Section& section, Value value) {
    if (!value.is(Value::Kind::scalar)) return to_json(value);
    const std::string& text = value.scalar;
    const bool is_number = !value.quoted && !text.empty() && (text == "0" || text[0] != '0') &&
                           text.find_first_not_of("0123456789") == std::string::npos;
    if (is_number) return text;
    try {
        value.scalar = section.expanded(value);
    } catch (const UnsetVariable&) {
        value.quoted = true;  // such as $ORIGIN, which is meant for the build
    }
    return to_json(value);
}

}  // namespace

void read_site_sources(Section& section, const Value& entry, Package& package) {
    if (const Value* sources = entry.find("sources")) {
        for (const Value& each : sources->elements()) {
            SiteSource source = read_source(section, each);
            const auto same =
                std::ranges::find(package.sources, source.version, &SiteSource::version);
            if (same == package.sources.end()) {
                package.sources.push_back(std::move(source));
            } else if (same->origin.file == source.origin.file) {
                throw each.error(fmt::format("version {} has a source already, on line {}",
                                             source.version.str(), same->origin.line));
            }
        }
    }
    if (const Value* attributes = entry.find("package_attributes")) {
        for (const Value& each : attributes->entries())
            package.attributes[each.key] = attribute_json(section, each);
        if (const Value* git = attributes->find("git")) package.git = section.expanded(*git);
    }
}

}  // namespace weft::config
