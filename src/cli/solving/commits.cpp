#include "cli/solving/commits.hpp"

#include "base/error.hpp"
#include "source/git.hpp"

namespace weft::cli {
namespace {

constexpr std::chrono::seconds lookup_limit{5};

// Cuts the last field off a source's id, which reads "URL tag=TAG branch=BRANCH options=DIGEST".
std::string cut_field(std::string& id, std::string_view mark) {
    const auto start = id.rfind(mark);
    if (start == std::string::npos) return "";
    std::string value = id.substr(start + mark.size());
    id.erase(start);
    return value;
}

}  // namespace

std::optional<std::string> look_up_commit(bool offline, const config::Packages& packages,
                                          const recipe::Recipe& recipe,
                                          const spec::Version& version,
                                          const recipe::VersionDef* definition) {
    std::string url(recipe.git);
    std::string branch(version.git_ref());
    std::string tag;
    if (!version.is_git()) {
        url = definition->source_id;
        cut_field(url, " options=");
        branch = cut_field(url, " branch=");
        tag = cut_field(url, " tag=");
    }
    if (url.empty() || url == recipe.git) {
        const config::Package* settings = packages.find(recipe.name);
        url = settings != nullptr && !settings->git.empty() ? settings->git : recipe.git;
    }
    if (url.empty() || (tag.empty() && branch.empty())) return std::nullopt;

    const source::GitRemote remote(url, offline, lookup_limit);
    if (offline && !remote.is_local()) return std::nullopt;
    try {
        return remote.commit_of(tag, branch);
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace weft::cli
