#include "config/idle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/file.hpp"
#include "base/text.hpp"
#include "config/section.hpp"

namespace weft::config {
namespace {

bool among(std::string_view words, std::string_view word) {
    return std::ranges::count(split_words(words), word) > 0;
}

constexpr std::string_view live_config_keys =
    "allow_sgid build_jobs build_stage ccache connect_timeout deprecated environments_root "
    "install_hash_length install_tree misc_cache source_archive source_cache test_stage "
    "binary_index_ttl build_language flags license_dir sandbox shared_linking slurm";

constexpr std::string_view idle_config_keys =
    "additional_external_search_paths aliases binary_index_root "
    "checksum concretization concurrent_packages db_lock_timeout debug "
    "develop_stage_link dirty extensions install_missing_compilers install_status installer "
    "locks package_lock_timeout ssl_certs stage_name "
    "suppress_gpg_warnings template_dirs terminal_title url_fetch_method verify_ssl";

// In lower case. What is below a key follows it after a colon.
constexpr std::string_view same_as_weft =
    "checksum:true concurrent_packages:0 db_lock_timeout:60 debug:false dirty:false "
    "error_on_timeout:true install_missing_compilers:false "
    "install_status:true installer:new locks:true "
    "splice:automatic:false ssl_certs:$ssl_cert_file static_analysis:false "
    "stage_name:spack-stage-{name}-{version}-{hash} suppress_gpg_warnings:false "
    "template_dirs:$spack/share/spack/templates terminal_title:false timeout:0 "
    "url_fetch_method:curl url_fetch_method:urllib verify_ssl:true";

bool same_below(const std::string& above, const Value& value) {
    const std::string path = value.key.empty() ? above : above + value.key + ":";
    if (value.is(Value::Kind::scalar)) return among(same_as_weft, path + to_lower(value.scalar));
    return std::ranges::all_of(value.items,
                               [&](const auto& item) { return same_below(path, item); });
}

const char* legacy_note(std::string_view key) {
    if (key == "concretizer") return "'concretizer' is not needed, since weft has one solver";
    if (key == "install_path_scheme") return "'install_path_scheme' is read as a projection";
    return key == "module_roots" ? "'module_roots' is read as modules:default:roots" : nullptr;
}

// One line a file.
void warn_of_config_keys(const Scopes& scopes) {
    struct Notice {
        Origin origin;
        std::vector<std::string> ignored;
        std::vector<std::string> parts;
    };
    std::map<std::string, Notice> notices;
    const Section section(scopes, "config");
    for (const Value& entry : section.root().entries()) {
        const char* note = legacy_note(entry.key);
        if (!note && (!among(idle_config_keys, entry.key) || asks_nothing_new(entry))) continue;
        Notice& notice =
            notices.try_emplace(entry.origin().file, Notice{entry.origin()}).first->second;
        if (note != nullptr) {
            notice.parts.emplace_back(note);
        } else {
            notice.ignored.push_back("'" + entry.key + "'");
        }
    }
    for (auto& [file, notice] : notices) {
        if (!notice.ignored.empty())
            notice.parts.push_back("weft ignores " + join(notice.ignored, ", "));
        scopes.warn(notice.origin.str() + ": " + join(notice.parts, "; "));
    }
}

void warn_of_section(const Scopes& scopes, const std::string& section) {
    // Only looked for, not parsed: a ci.yaml can be long.
    const auto has = [&](const Scope& scope) {
        std::error_code ignored;
        return scope.sections ? scope.sections->find(section) != nullptr
                              : fs::exists(scope.folder / (section + ".yaml"), ignored);
    };
    const auto found = std::find_if(scopes.list.rbegin(), scopes.list.rend(), has);
    if (found == scopes.list.rend()) return;
    const Origin origin = found->sections ? found->sections->required(section).origin()
                                          : Origin{found->folder / (section + ".yaml")};
    scopes.warn(fmt::format("{}: weft ignores '{}'", origin.str(), section));
}

}  // namespace

void refuse_unknown_config_keys(const Value& config) {
    for (const Value& entry : config.entries()) {
        if (among(live_config_keys, entry.key) || among(idle_config_keys, entry.key) ||
            legacy_note(entry.key) != nullptr)
            continue;
        const std::string known = fmt::format("{} {}", live_config_keys, idle_config_keys);
        const std::string guess = did_you_mean(entry.key, split_words(known));
        throw Error(fmt::format("{}: unknown key '{}'", entry.where(entry.key_at), entry.key),
                    guess.empty() ? "the keys here are " + join(split_words(live_config_keys), ", ")
                                  : guess);
    }
}

bool asks_nothing_new(const Value& entry) {
    return same_below("", entry);
}

void warn_of_idle_settings(const Scopes& scopes) {
    warn_of_config_keys(scopes);
    for (const char* section : {"bootstrap", "cdash", "ci", "container", "gitlab-ci"})
        warn_of_section(scopes, section);
}

}  // namespace weft::config
