// Looks for one source in each place in turn, until one gives the right bytes.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "source/job.hpp"
#include "source/program/download.hpp"
#include "source/suite_tables.hpp"

namespace weft::source {

using Report = std::function<void(const Event&)>;
using Outcome = std::variant<Fetched, Failure>;

class Search {
public:
    // The source's checksum is in lower case, or empty. `file` is overwritten by each attempt.
    Search(const Source& source, const Job& job, const Report& report, std::filesystem::path file)
        : source_(source), job_(job), report_(report), file_(std::move(file)) {}

    // The address that supplied it, now that `file` holds it. If none did, see `failure`.
    [[nodiscard]] std::optional<std::string> run();
    // The same, from this one path in the mirrors.
    [[nodiscard]] std::optional<std::string> run_at(const std::string& path);

    [[nodiscard]] Failure failure() const;
    [[nodiscard]] const std::vector<std::string>& tried() const { return tried_; }

private:
    bool ask_mirrors(const std::vector<std::string>& paths);
    bool ask_distribution();
    bool ask_pool();
    bool ask_suites();
    bool ask_listed(const SuiteTables& tables, std::vector<Listing>& asked);
    bool ask_own_urls();
    Answer ask(const std::string& address, const std::optional<std::string>& proxy = {});
    Answer attempt(const Request& request);

    const Source& source_;
    const Job& job_;
    const Report& report_;
    std::filesystem::path file_;

    std::string last_address_;
    std::vector<std::string> tried_;    // "address: what it answered"
    std::vector<Warning> passed_over_;  // told once a copy is found; a failure lists them anyway
    bool saw_wrong_bytes_ = false;
    bool own_url_lacks_it_ = false;
    bool skipped_own_url_ = false;
};

}  // namespace weft::source
