// What is known here of the distribution's archive. It only reads and marks files, so weft can ask
// it during a solve; program/renew.hpp downloads. In `Suites::folder` are:
//
//   DIGEST.table    a suite's ChecksumTable, whose age is the file's
//   DIGEST.failed   when that last could not be made, and why
//   gone/DIGEST     when the archive turned out not to have a file that it lists
#pragma once

#include "source/checksum_table.hpp"
#include "source/job.hpp"

namespace weft::source {

class SuiteTables {
public:
    // A file that no table lists may be new in the archive, so a miss is a reason to renew sooner.
    enum class Occasion : bool { routine, miss };

    explicit SuiteTables(Suites suites);

    // In the order of the suites, those that are gone included.
    [[nodiscard]] std::vector<Listing> find(std::string_view checksum) const;
    [[nodiscard]] bool is_gone(const Listing& listing) const;
    void mark_gone(const Listing& listing) const;
    [[nodiscard]] fs::path gone_file(const Listing& listing) const;

    // The suites whose tables should be made now.
    [[nodiscard]] std::vector<std::string> due(Occasion occasion) const;
    [[nodiscard]] fs::path table_file(std::string_view suite) const;
    [[nodiscard]] fs::path failure_file(std::string_view suite) const;

private:
    Suites suites_;
    std::vector<std::optional<ChecksumTable>> tables_;  // one a suite
};

}  // namespace weft::source
