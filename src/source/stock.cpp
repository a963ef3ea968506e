#include "source/stock.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file_url.hpp"
#include "base/text.hpp"
#include "source/extension.hpp"

namespace weft::source {

Stock::Stock(const Places& places, std::function<void()> renew)
    : suites_(places.suites), renew_(std::move(renew)) {
    for (const auto& mirror : places.mirrors) {
        if (const auto folder = local_path(mirror)) mirrors_.push_back(*folder);
    }
    folders_ = mirrors_;
    folders_.insert(folders_.begin(), places.cache);
}

const std::vector<std::string>& Stock::names_in(const fs::path& folder) {
    const auto [entry, is_new] = listed_.try_emplace(folder);
    if (!is_new) return entry->second;
    std::error_code ignored;
    for (const auto& file : fs::directory_iterator(folder, ignored)) {
        std::string name = file.path().filename();
        if (!name.ends_with(".part")) entry->second.push_back(std::move(name));
    }
    return entry->second;
}

bool Stock::has_file_starting(const fs::path& folder, std::string_view start) {
    return std::ranges::any_of(folders_, [&](const fs::path& top) {
        return std::ranges::any_of(names_in(top / folder), [&](const std::string& name) {
            return name.starts_with(start);
        });
    });
}

const SuiteTables& Stock::tables() {
    if (!tables_ && !tables_.emplace(suites_).due(SuiteTables::Occasion::routine).empty()) {
        renew_();
        tables_.emplace(suites_);
    }
    return *tables_;
}

bool Stock::has_checksum(std::string_view checksum) {
    const std::string sum = to_lower(checksum);
    if (has_file_starting("_source-cache/archive/" + sum.substr(0, 2), sum)) return true;
    const auto is_there = [&](const Listing& listing) { return !tables().is_gone(listing); };
    return std::ranges::any_of(tables().find(sum), is_there);
}

bool Stock::has_commit(std::string_view commit) {
    return has_file_starting("_source-cache/git", to_lower(commit) + '-');
}

bool Stock::has_release(std::string_view package, std::string_view version) {
    const std::string stem = fmt::format("{}-{}", package, version);
    const auto is_it = [&](const std::string& name) {
        return name.starts_with(stem) &&
               (name == stem || name == stem + '.' + known_extension(name));
    };
    return std::ranges::any_of(mirrors_, [&](const fs::path& mirror) {
        return std::ranges::any_of(names_in(mirror / package), is_it);
    });
}

}  // namespace weft::source
