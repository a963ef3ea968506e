// A job of weft-source, as a task.
#pragma once

#include <map>

#include "build/executor.hpp"
#include "build/worker.hpp"
#include "source/fetcher.hpp"

namespace weft::build {

class Fetch : public Task {
public:
    Fetch(const std::filesystem::path& program, const source::Job& job) : fetcher_(program, job) {}

    [[nodiscard]] int poll_fd() const override { return fetcher_.poll_fd(); }
    News advance() override;

    // By name, for the git sources that named none.
    [[nodiscard]] const std::map<std::string, std::string>& commits() const { return commits_; }

private:
    source::Fetcher fetcher_;
    std::map<std::string, std::string> commits_;
};

// `job`, for these sources. Throws an Error if their recipe failed.
[[nodiscard]] source::Job with_sources(source::Job job, const Worker::Sources& sources);

}  // namespace weft::build
