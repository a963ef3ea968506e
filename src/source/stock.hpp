// Which sources are at hand: in the cache, in a mirror that is a folder, or listed by the
// distribution's archive. It goes by names alone, and lists each folder once, since a solve asks
// about every version of every package that it reads. A mirror on a server cannot be listed.
#pragma once

#include <functional>
#include <map>

#include "source/suite_tables.hpp"

namespace weft::source {

class Stock {
public:
    // `renew` is called before the archive's tables are first read, if one of them is due.
    Stock(const Places& places, std::function<void()> renew);

    [[nodiscard]] bool has_checksum(std::string_view checksum);
    [[nodiscard]] bool has_commit(std::string_view commit);
    // As PACKAGE/PACKAGE-VERSION.tar.gz, or the like, in a mirror.
    [[nodiscard]] bool has_release(std::string_view package, std::string_view version);

private:
    const std::vector<std::string>& names_in(const fs::path& folder);
    bool has_file_starting(const fs::path& folder, std::string_view start);
    const SuiteTables& tables();

    std::vector<fs::path> mirrors_;
    std::vector<fs::path> folders_;  // the cache too
    Suites suites_;
    std::function<void()> renew_;
    std::optional<SuiteTables> tables_;
    std::map<std::string, std::vector<std::string>> listed_;
};

}  // namespace weft::source
