#include "source/program/sources_index.hpp"

#include <archive.h>

#include <map>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"

namespace weft::source {
namespace {

// A paragraph is a source package. Its folder may be named after its files.
class Paragraphs {
public:
    explicit Paragraphs(ChecksumTable::Draft& table) : table_(table) {}

    void read(std::string_view line) {
        if (trim(line).empty()) return finish();
        if (line.front() == ' ' || line.front() == '\t') {
            if (lists_files_) read_file_line(line);
            return;
        }
        const std::string field = to_lower(line.substr(0, line.find(':')));
        lists_files_ = field == "files" || field == "checksums-sha256";
        if (field == "directory") folder_ = trim(line.substr(line.find(':') + 1));
    }

    void finish() {
        for (const auto& [name, checksums] : files_)
            table_.add(folder_.empty() ? name : folder_ + '/' + name, checksums);
        files_.clear();
        folder_.clear();
    }

private:
    void read_file_line(std::string_view line) {
        const auto words = split_words(line);  // checksum, size, name
        // No recipe asks for a package's description or a signature.
        if (words.size() != 3 || words[2].ends_with(".dsc") || words[2].ends_with(".asc")) return;
        files_[std::string(words[2])].emplace_back(words[0]);
    }

    ChecksumTable::Draft& table_;
    bool lists_files_ = false;
    std::string folder_;
    std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace

void read_sources_index(std::string_view compressed, ChecksumTable::Draft& table) {
    const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
    archive_read_support_filter_xz(reader.get());
    archive_read_support_filter_gzip(reader.get());
    archive_read_support_format_raw(reader.get());
    archive_read_support_format_empty(reader.get());
    // What is not compressed is a proxy's page, or the like.
    if (archive_read_open_memory(reader.get(), compressed.data(), compressed.size()) !=
            ARCHIVE_OK ||
        archive_filter_code(reader.get(), 0) == ARCHIVE_FILTER_NONE)
        throw Error("it is damaged, or no index");
    archive_entry* entry = nullptr;
    if (archive_read_next_header(reader.get(), &entry) == ARCHIVE_EOF) return;

    Paragraphs paragraphs(table);
    std::string text;
    std::string block(1U << 16U, '\0');
    while (const auto size = archive_read_data(reader.get(), block.data(), block.size())) {
        if (size < 0) throw Error("it is damaged");
        text.append(block, 0, size);
        const std::size_t whole = text.rfind('\n') + 1;
        for (const auto line : split_lines(std::string_view(text).substr(0, whole)))
            paragraphs.read(line);
        text.erase(0, whole);
    }
    paragraphs.read(text);
    paragraphs.finish();
}

}  // namespace weft::source
