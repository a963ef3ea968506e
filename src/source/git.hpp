// The `git` program, run so that it never asks a question. It is here, and not in weft-source,
// because a solve looks commits up too and must agree with the fetch on what a name means.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft::source {

class GitRemote {
public:
    // Offline, git itself refuses all but local repositories, so that holds for submodules too.
    // Each command is killed at the time limit.
    GitRemote(std::string url, bool offline, std::optional<std::chrono::seconds> limit = {});

    [[nodiscard]] const std::string& url() const { return url_; }
    [[nodiscard]] bool is_local() const;

    // The commit of `tag`, else of `branch` (which may name a tag), else of the default branch.
    [[nodiscard]] std::string commit_of(const std::string& tag, const std::string& branch) const;

    // What git prints. Both functions throw an Error with git's reason.
    [[nodiscard]] std::string run(const std::filesystem::path& folder,
                                  const std::vector<std::string>& arguments) const;

private:
    std::string url_;
    bool offline_;
    std::optional<std::chrono::seconds> limit_;
};

}  // namespace weft::source
