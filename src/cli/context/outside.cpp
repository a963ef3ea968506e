#include "cli/context/outside.hpp"

#include "base/file.hpp"
#include "base/layout.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "recipe/python.hpp"
#include "source/fetcher.hpp"

namespace weft::cli {

bool evaluate_in_python(const std::string& expression, const config::Facts& facts) {
    const recipe::Python python(Layout::of_this_program(), {});
    weft::Command command = python.command("when", {expression});
    for (const auto& [name, value] : facts)
        command.argv.push_back(std::string(name).append("=").append(value));
    const Captured answer = capture(std::move(command));
    if (!answer.status.ok()) throw Error(std::string(trim(answer.err)));
    return answer.out.ends_with("True\n");
}

void fetch_include(const config::RemoteInclude& remote, bool offline) {
    const bool is_file = !remote.sha256.empty();
    if (is_file && offline) throw Error("weft is offline");
    make_folders(remote.copy.parent_path());
    const TempDir draft(remote.copy.parent_path(), "draft");
    source::Source wanted{.name = "include",
                          .package = "include",
                          .checksum = remote.sha256,
                          .extension = "yaml",
                          .expand = false,
                          .commit = remote.commit,
                          .tag = remote.tag,
                          .branch = remote.branch,
                          .destination = draft.path() / "copy"};
    (is_file ? wanted.urls.emplace_back() : wanted.git) = remote.url;
    source::Fetcher fetcher(
        Layout::of_this_program().source_program(),
        {.sources = {wanted},
         .places = {.cache = draft.path() / "cache", .distribution = false, .offline = offline}});
    fetcher.finish();
    if (const auto& failure = fetcher.failure()) throw Error(failure->message);
    std::error_code fault;  // another process may have been first
    fs::rename(is_file ? fs::directory_iterator(wanted.destination)->path() : wanted.destination,
               remote.copy, fault);
    if (!fs::exists(remote.copy)) throw Error(remote.copy.native() + ": " + fault.message());
}

}  // namespace weft::cli
