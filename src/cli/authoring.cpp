#include "cli/authoring.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/digest.hpp"
#include "base/text.hpp"
#include "cli/context/context.hpp"
#include "cli/installs/gathering.hpp"
#include "recipe/python.hpp"
#include "source/fetcher.hpp"

namespace weft::cli {

nlohmann::json ask_authoring(Context& context, const char* question,
                             const nlohmann::json& arguments) {
    const auto input = arguments.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    const auto result =
        capture(context.python().command("authoring", {question}), {.input = input});
    auto answer = nlohmann::json::parse(result.out, nullptr, false);
    if (!answer.is_object())
        throw Error(fmt::format("Python ended with {}\n{}", result.status.str(), trim(result.err)));
    if (answer.contains("error")) throw Error(answer["error"].get<std::string>());
    return answer;
}

std::optional<recipe::Repository> chosen_repository(Context& context, const std::string& path,
                                                    const std::string& name_space) {
    if (path.empty() && name_space.empty()) return {};
    for (const auto& each : context.python().repositories()) {
        std::error_code ignored;
        if (path.empty() ? each.name == name_space : fs::equivalent(each.root, path, ignored))
            return each;
    }
    if (!path.empty()) return recipe::Repository::read(fs::absolute(path));
    throw Error(fmt::format("no repository has the namespace '{}'", name_space),
                "`weft repo list` shows those there are");
}

std::optional<Error> why_frozen(const recipe::Repository& repository) {
    if (repository.commit.empty()) return {};
    return Error(fmt::format("weft does not see edits in {}, a clone that it keeps at one commit",
                             repository.root.string()),
                 "check out a branch in it, or use a repository of your own");
}

std::variant<Download, source::Failure> download_afresh(Context& context, source::Source source) {
    Download download;
    source.expand = false;
    source.destination = download.folder.path() / "file";
    source::Job job = fetching_job(context);
    job.places.cache.clear();
    job.require_checksum = false;
    job.sources = {source};
    const auto [fetched, failure] = source::try_fetch(context.layout().source_program(), job);
    if (failure) return *failure;
    download.from = fetched.at(0).from;
    download.file = fs::directory_iterator(source.destination)->path();
    download.sha256 = hex(digest_file(download.file));
    return download;
}

void keep_download(Context& context, const Download& download, source::Source source) {
    source.urls = {download.file};
    source.checksum = download.sha256;
    const source::Job job{{source}, {.cache = fetching_job(context).places.cache}};
    source::fetch_now(context.layout().source_program(), job);
}

}  // namespace weft::cli
