#include "source/checksum_table.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/digest.hpp"

namespace weft::source {
namespace {

// The rows follow it, sorted, and then the text.
struct TableHeader {
    std::array<char, 8> magic{'w', 'e', 'f', 't', '-', 's', 'u', 'm'};
    std::uint64_t version = 1;
    std::uint64_t rows = 0;
    std::uint64_t text = 0;  // in bytes

    bool operator==(const TableHeader&) const = default;
};

std::optional<std::array<std::uint8_t, 8>> table_key(std::string_view checksum) {
    if (!algorithm_of(checksum)) return {};
    std::array<std::uint8_t, 8> key{};
    for (std::size_t i = 0; i < key.size(); ++i) {
        unsigned byte = 0;
        std::from_chars(&checksum[2 * i], &checksum[2 * i + 2], byte, 16);
        key[i] = static_cast<std::uint8_t>(byte);
    }
    return key;
}

}  // namespace

void ChecksumTable::Draft::begin_archive(std::string_view address) {
    archive_ = static_cast<std::uint32_t>(text_.size());
    text_.append(address).push_back('\n');
}

void ChecksumTable::Draft::add(std::string_view path, const std::vector<std::string>& checksums) {
    for (const auto& checksum : checksums) {
        if (const auto key = table_key(checksum))
            rows_.push_back({*key, archive_, static_cast<std::uint32_t>(text_.size())});
    }
    text_.append(path).push_back('\n');
}

void ChecksumTable::Draft::publish(const fs::path& file) {
    std::sort(rows_.begin(), rows_.end());
    const TableHeader header{.rows = rows_.size(), .text = text_.size()};
    AtomicFile output(file);
    output.write({reinterpret_cast<const char*>(&header), sizeof header});
    output.write({reinterpret_cast<const char*>(rows_.data()), rows_.size() * sizeof(Row)});
    output.write(text_);
    output.commit();
}

std::optional<ChecksumTable> ChecksumTable::open(const fs::path& file) {
    auto mapped = MappedFile::open_if_exists(file);
    TableHeader header;
    if (!mapped || mapped->bytes().size() < sizeof header) return {};
    std::memcpy(&header, mapped->bytes().data(), sizeof header);
    const std::string_view body = mapped->bytes().substr(sizeof header);
    if (header != TableHeader{.rows = header.rows, .text = header.text} ||
        header.rows > body.size() / sizeof(Row) ||
        header.text != body.size() - header.rows * sizeof(Row))
        return {};
    ChecksumTable table(std::move(*mapped));
    table.rows_ = header.rows;
    table.text_ = body.substr(header.rows * sizeof(Row));
    return table;
}

ChecksumTable::Row ChecksumTable::row(std::size_t index) const {
    Row row{};
    std::memcpy(&row, file_.bytes().data() + sizeof(TableHeader) + index * sizeof row, sizeof row);
    return row;
}

std::string_view ChecksumTable::line_at(std::uint32_t offset) const {
    const std::string_view rest = text_.substr(std::min<std::size_t>(offset, text_.size()));
    return rest.substr(0, rest.find('\n'));
}

std::vector<Listing> ChecksumTable::find(std::string_view checksum) const {
    const auto key = table_key(checksum);
    if (!key) return {};
    std::size_t first = 0;
    for (std::size_t past = rows_; first < past;) {
        const std::size_t middle = (first + past) / 2;
        if (row(middle).key < *key) {
            first = middle + 1;
        } else {
            past = middle;
        }
    }
    std::vector<Listing> found;
    for (; first < rows_ && row(first).key == *key; ++first) {
        found.push_back(
            {std::string(line_at(row(first).archive)), std::string(line_at(row(first).path))});
    }
    return found;
}

bool ChecksumTable::lists(std::string_view archive) const {
    for (std::size_t i = 0; i < rows_; ++i) {
        if (line_at(row(i).archive) == archive) return true;
    }
    return false;
}

}  // namespace weft::source
