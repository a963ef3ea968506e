#include "config/include.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/digest.hpp"
#include "base/file.hpp"
#include "base/file_url.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "config/catalog.hpp"
#include "config/section.hpp"
#include "config/variables.hpp"
#include "config/when.hpp"
#include "config/yaml.hpp"

namespace weft::config {
namespace {

std::string setting_of(const Value& entry, std::string_view key) {
    const Value* value = entry.is(Value::Kind::map) ? entry.find(key) : nullptr;
    return value != nullptr ? value->text() : "";
}

bool is_optional(const Value& entry) {
    return !setting_of(entry, "optional").empty() && entry.required("optional").boolean();
}

// Replaces a scope by the scopes that it stands for, weakest first.
class Includer {
public:
    Includer(const Scopes& scopes, const FetchInclude& fetch) : scopes_(scopes), fetch_(fetch) {}

    std::vector<Scope> take() { return std::move(list_); }

    void add(Scope scope) {
        const Value entries = part_of(scope, "include");
        if (entries.merge == Value::Merge::replace) isolate();
        open_.push_back(scope.sections ? scope.file : scope.folder);
        const auto& listed = entries.elements();
        std::for_each(listed.rbegin(), listed.rend(),
                      [&](const Value& entry) { add_entry(entry, scope); });
        open_.pop_back();
        list_.push_back(std::move(scope));
    }

private:
    // `include::` shuts out the system's and the user's settings, and all included so far.
    void isolate() {
        for (Scope& scope : list_) {
            if (scope.name != "env" && scope.name != "command line")
                scope.sections = std::make_shared<Value>();
        }
    }

    void add_entry(const Value& entry, const Scope& parent) {
        const bool detailed = entry.is(Value::Kind::map);
        if (detailed) {
            refuse_unknown_keys(
                entry, {"path", "sha256", "git", "branch", "tag", "commit", "paths", "when",
                        "optional", "name", "path_override_env_var", "prefer_modify"});
            if (!setting_of(entry, "when").empty() && !holds(entry.required("when"))) return;
            if (entry.find("git") != nullptr) return add_git(entry, parent);
        }
        Value written = detailed ? entry.required("path") : entry;
        if (const auto other = get_env(setting_of(entry, "path_override_env_var").c_str()))
            written.scalar = *other;
        if (fs::path(written.text()).filename() == "spack.lock") return;  // an environment's affair

        const Expansion path = expand_variables(written.scalar, scopes_.home);
        if (!path.unset.empty()) {
            if (is_optional(entry)) return;
            throw written.error(path.unset + " is not set");
        }
        if (is_remote(path.text)) return add_url(path.text, written, entry, parent);
        add_path(parent.folder / path_in(path.text), written, entry, parent);
    }

    void add_url(const std::string& url, const Value& written, const Value& entry,
                 const Scope& parent) {
        const std::string sha256 = to_lower(setting_of(entry, "sha256"));
        if (algorithm_of(sha256) != Algorithm::sha256) {
            throw written.error("a file from a URL needs its sha256",
                                "write the entry as `path: URL` and `sha256: DIGEST`");
        }
        const RemoteInclude remote{
            .url = url, .sha256 = sha256, .copy = cache() / (sha256 + ".yaml")};
        if (obtain(remote, entry)) add_path(remote.copy, written, entry, parent);
    }

    void add_git(const Value& entry, const Scope& parent) {
        const Value& url = entry.required("git");
        const Expansion expanded = expand_variables(url.text(), scopes_.home);
        if (!expanded.unset.empty()) throw url.error(expanded.unset + " is not set");
        RemoteInclude remote{.url = expanded.text,
                             .commit = setting_of(entry, "commit"),
                             .tag = setting_of(entry, "tag"),
                             .branch = setting_of(entry, "branch")};
        if ((remote.commit + remote.tag + remote.branch).empty())
            throw entry.error("an include from git needs a branch, tag or commit");
        const auto& paths = entry.required("paths").elements();
        const std::string identity =
            fmt::format("{}\n{}\n{}\n{}", remote.url, remote.commit, remote.tag, remote.branch);
        remote.copy = cache() / short_digest(identity);
        if (!obtain(remote, entry)) return;
        std::for_each(paths.rbegin(), paths.rend(), [&](const Value& path) {
            const Expansion inside = expand_variables(path.text(), scopes_.home);
            if (!inside.unset.empty()) throw path.error(inside.unset + " is not set");
            add_path(remote.copy / inside.text, path, entry, parent);
        });
    }

    [[nodiscard]] fs::path cache() const { return scopes_.home.cache / "includes"; }

    [[nodiscard]] bool obtain(const RemoteInclude& remote, const Value& entry) const {
        try {
            if (!fs::exists(remote.copy)) fetch_(remote);
            return true;
        } catch (const Error& fault) {
            if (!is_optional(entry)) {
                throw entry.error(fmt::format("cannot include {}: {}", remote.url, fault.what()),
                                  "a copy at " + remote.copy.native() + " would be used");
            }
            if (scopes_.warn) {
                scopes_.warn(fmt::format("{}: going on without {}: {}", entry.origin().str(),
                                         remote.url, fault.what()));
            }
            return false;
        }
    }

    void add_path(const fs::path& given, const Value& written, const Value& entry,
                  const Scope& parent) {
        std::error_code fault;
        fs::path path = normal_path(given);
        if (!fs::exists(path, fault)) path = given;  // `..` after a link
        const fs::file_status status = fs::status(path, fault);
        if (!fs::exists(status)) {
            if (is_optional(entry) && status.type() == fs::file_type::not_found) return;
            throw written.error(fmt::format("cannot include {}: {}",
                                            path.lexically_normal().native(), fault.message()),
                                "give the entry `optional: true` if it may be missing");
        }
        if (std::ranges::any_of(open_,
                                [&](const auto& up) { return fs::equivalent(up, path, fault); }))
            throw written.error(fmt::format("{} includes itself", path.native()));
        if (open_.size() > max_include_depth || list_.size() > max_scopes) {
            throw written.error(fmt::format("includes may nest {} deep and make {} scopes",
                                            max_include_depth, max_scopes));
        }
        std::string name = setting_of(entry, "name");
        if (name.empty()) {
            name = parent.name + ":" + written.scalar;
        } else if (const Value* paths = entry.find("paths"); paths && paths->items.size() > 1) {
            name += ":" + written.scalar;
        }
        if (fs::is_directory(status)) return add({std::move(name), path});
        if (path.extension() != ".yaml" && path.extension() != ".yml")
            throw written.mistyped("a folder or a .yaml file");
        add(file_scope(std::move(name), path));
    }

    const Scopes& scopes_;
    const FetchInclude& fetch_;
    std::vector<Scope> list_;
    std::vector<fs::path> open_;  // the scopes whose includes are being read
};

}  // namespace

Scope file_scope(std::string name, const fs::path& file) {
    Value sections = parse_yaml(read_file(file), {file, name});
    if (sections.find("spack") != nullptr) {
        sections = section_of(std::move(sections), "spack");
    } else {
        refuse_unknown_sections(sections);
    }
    return {std::move(name), file.parent_path(), std::make_shared<Value>(std::move(sections)),
            file};
}

void add_includes(Scopes& scopes, const FetchInclude& fetch) {
    Includer includer(scopes, fetch);
    for (const Scope& scope : scopes.list) includer.add(scope);
    scopes.list = includer.take();
}

}  // namespace weft::config
