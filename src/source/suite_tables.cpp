#include "source/suite_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "base/digest.hpp"
#include "base/text.hpp"

namespace weft::source {
namespace {

using std::chrono::days;
using std::chrono::hours;
using std::chrono::minutes;

constexpr days table_life{7};
constexpr days table_life_after_miss{1};
constexpr days gone_for{7};
// Behind an air gap each attempt may cost a timeout.
constexpr hours pause_after_failure{6};
constexpr minutes pause_without_table{5};

bool is_younger(const fs::path& file, minutes age) {
    std::error_code missing;
    const auto written = fs::last_write_time(file, missing);
    return !missing && fs::file_time_type::clock::now() - written < age;
}

}  // namespace

SuiteTables::SuiteTables(Suites suites) : suites_(std::move(suites)) {
    for (const auto& suite : suites_.names)
        tables_.push_back(ChecksumTable::open(table_file(suite)));
}

std::vector<Listing> SuiteTables::find(std::string_view checksum) const {
    std::vector<Listing> all;
    for (const auto& table : tables_) {
        if (!table) continue;
        for (auto& listing : table->find(checksum)) {
            if (std::count(all.begin(), all.end(), listing) == 0) all.push_back(std::move(listing));
        }
    }
    return all;
}

bool SuiteTables::is_gone(const Listing& listing) const {
    return is_younger(gone_file(listing), gone_for);
}

void SuiteTables::mark_gone(const Listing& listing) const {
    write_file(gone_file(listing), listing.path + '\n');
}

fs::path SuiteTables::gone_file(const Listing& listing) const {
    return suites_.folder / "gone" / short_digest(listing.archive + '\n' + listing.path);
}

std::vector<std::string> SuiteTables::due(Occasion occasion) const {
    const days life = occasion == Occasion::miss ? table_life_after_miss : table_life;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < tables_.size(); ++i) {
        const std::string& suite = suites_.names[i];
        if (tables_[i] && is_younger(table_file(suite), life)) continue;
        if (is_younger(failure_file(suite), tables_[i] ? pause_after_failure : pause_without_table))
            continue;
        names.push_back(suite);
    }
    return names;
}

fs::path SuiteTables::table_file(std::string_view suite) const {
    const auto identity =
        fmt::format("{}\n{}\n{}", suite, suites_.url, join(suites_.components, " "));
    return suites_.folder / (short_digest(identity) + ".table");
}

fs::path SuiteTables::failure_file(std::string_view suite) const {
    return table_file(suite).replace_extension(".failed");
}

}  // namespace weft::source
