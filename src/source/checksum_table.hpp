// Where an archive keeps the file with a checksum. A suite's index is 50 MB of text, and a solve
// asks hundreds of questions, so the answers are kept as a file that is mapped and bisected.
//
// Only the first 8 bytes of a checksum are kept: a hit says where to look, and proves nothing.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"

namespace weft::source {

struct Listing {
    std::string archive;  // its address, without credentials
    std::string path;     // "pool/main/u/ucx/ucx_1.13.1.orig.tar.xz"

    bool operator==(const Listing&) const = default;
};

class ChecksumTable {
    struct Row {
        std::array<std::uint8_t, 8> key;
        std::uint32_t archive;  // these two are where a line of the text begins
        std::uint32_t path;

        auto operator<=>(const Row&) const = default;
    };

public:
    class Draft {
    public:
        void begin_archive(std::string_view address);  // holds all that is added from now on
        void add(std::string_view path, const std::vector<std::string>& checksums);
        void publish(const fs::path& file);

    private:
        std::vector<Row> rows_;
        std::string text_;
        std::uint32_t archive_ = 0;
    };

    // Nothing if the file is missing, cut short or of another version.
    [[nodiscard]] static std::optional<ChecksumTable> open(const fs::path& file);

    [[nodiscard]] std::vector<Listing> find(std::string_view checksum) const;
    [[nodiscard]] bool lists(std::string_view archive) const;

private:
    explicit ChecksumTable(MappedFile file) : file_(std::move(file)) {}
    [[nodiscard]] Row row(std::size_t index) const;
    [[nodiscard]] std::string_view line_at(std::uint32_t offset) const;

    MappedFile file_;
    std::size_t rows_ = 0;
    std::string_view text_;
};

}  // namespace weft::source
