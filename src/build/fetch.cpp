#include "build/fetch.hpp"

#include "base/error.hpp"

namespace weft::build {

News Fetch::advance() {
    News news;
    for (const auto& event : fetcher_.read()) {
        if (const auto* download = std::get_if<source::Downloading>(&event)) {
            news.bytes = download->done;
            news.total_bytes = download->total;
        } else if (const auto* warning = std::get_if<source::Warning>(&event)) {
            news.warnings.push_back(warning->message);
        } else if (const auto* fetched = std::get_if<source::Fetched>(&event);
                   fetched != nullptr && !fetched->commit.empty()) {
            news.notes.push_back(fetched->name + " is at commit " + fetched->commit);
            commits_[fetched->name] = fetched->commit;
        }
    }
    news.done = fetcher_.done();
    if (const auto& failure = fetcher_.failure(); news.done && failure) {
        news.failure = Failure{failure->message, failure->hint};
    }
    return news;
}

source::Job with_sources(source::Job job, const Worker::Sources& sources) {
    if (const auto* failure = std::get_if<RecipeFailed>(&sources)) throw Error(failure->message);
    job.sources = std::get<0>(sources);
    return job;
}

}  // namespace weft::build
