#include "config/edit.hpp"

#include <algorithm>
#include <utility>

#include "base/file.hpp"
#include "config/place.hpp"
#include "config/section.hpp"
#include "config/solver_settings.hpp"
#include "config/yaml.hpp"

namespace weft::config {
namespace {

using Kind = Value::Kind;

Value text_entry(std::string key, std::string text) {
    return {.kind = Kind::scalar, .quoted = true, .key = std::move(key), .scalar = std::move(text)};
}

Value describe(const Repo& repo) {
    if (repo.git.empty()) return text_entry(repo.name, repo.path);
    Value entry = Value::map().named(repo.name);
    for (const auto& [key, text] : {std::pair{"git", repo.git},
                                    {"branch", repo.branch},
                                    {"tag", repo.tag},
                                    {"commit", repo.commit},
                                    {"destination", repo.path}}) {
        if (!text.empty()) entry.items.push_back(text_entry(key, text));
    }
    Value paths = Value::list().named("paths");
    for (const std::string& path : repo.paths) paths.items.push_back(text_entry("", path));
    if (!paths.items.empty()) entry.items.push_back(std::move(paths));
    return entry;
}

Value describe(const FoundExternal& external) {
    Value entry =
        Value::map({text_entry("spec", external.spec), text_entry("prefix", external.prefix)});
    if (!external.extra_attributes.empty()) {
        entry.items.push_back(parse_yaml(external.extra_attributes, {}).named("extra_attributes"));
    }
    return entry;
}

bool erase_repo(Document& document, const std::string& name) {
    const Value* repos = document.find({"repos"});
    if (repos == nullptr) return false;
    const auto found =
        std::ranges::find(repos->items, name, repos->is(Kind::list) ? &Value::scalar : &Value::key);
    if (found == repos->items.end()) return false;
    document.erase({"repos"}, static_cast<std::size_t>(found - repos->items.begin()));
    return true;
}

bool has_external(const Document& document, const FoundExternal& found) {
    const Value* externals = document.find({"packages", found.name, "externals"});
    if (externals == nullptr) return false;
    const spec::Spec wanted = external_from(found, {}).spec;
    return std::ranges::any_of(externals->elements(), [&](const Value& entry) {
        return wanted.satisfies(spec_of(entry.required("spec")));
    });
}

}  // namespace

void add_repo(const fs::path& place, const Repo& repo) {
    edit_section(place, "repos", [&](Document& document) {
        erase_repo(document, repo.name);
        const Value* repos = document.find({"repos"});
        const bool listed = repos != nullptr && repos->is(Kind::list);
        if (listed && !repo.git.empty()) {
            throw repos->error("a list of paths cannot hold a git repository",
                               "write each entry as NAME: PATH");
        }
        document.insert({"repos"}, describe(repo).named(listed ? "" : repo.name),
                        Document::End::front);
        return true;
    });
}

void set_repo_ref(const fs::path& place, const Repo& repo) {
    edit_section(place, "repos", [&](Document& document) {
        const Document::Path path{"repos", repo.name};
        for (const auto& [key, ref] :
             {std::pair{"branch", repo.branch}, {"tag", repo.tag}, {"commit", repo.commit}}) {
            if (const Value* entry = document.find(path)) {
                const auto old = std::ranges::find(entry->items, key, &Value::key);
                if (old != entry->items.end()) document.erase(path, old - entry->items.begin());
            }
            if (!ref.empty()) document.insert(path, text_entry(key, ref), Document::End::back);
        }
        return true;
    });
}

bool remove_repo(const fs::path& place, const std::string& name) {
    return edit_section(place, "repos",
                        [&](Document& document) { return erase_repo(document, name); });
}

std::vector<FoundExternal> add_externals(const fs::path& place,
                                         const std::vector<FoundExternal>& externals) {
    std::vector<FoundExternal> added;
    edit_section(place, "packages", [&](Document& document) {
        for (const FoundExternal& external : externals) {
            if (has_external(document, external)) continue;
            document.insert({"packages", external.name, "externals"}, describe(external),
                            Document::End::back);
            added.push_back(external);
        }
        return !added.empty();
    });
    return added;
}

}  // namespace weft::config
