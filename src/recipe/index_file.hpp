// One repository's index on disk: a header, then the sections that index.fbs describes.
//
// A file is replaced whole, by rename, so readers take no lock. It is not synced: the checksums
// catch what a crash leaves, and the index is then made again.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "recipe/index_check.hpp"
#include "recipe/inputs.hpp"

namespace weft::recipe {

// Also part of the file's name, so that two releases of weft leave each other's files alone.
constexpr std::uint32_t format_version = 3;

template <class Table>
using Tables = flatbuffers::Vector<flatbuffers::Offset<Table>>;

inline std::string_view view(const flatbuffers::String* text) {
    return text == nullptr ? std::string_view{} : std::string_view{text->c_str(), text->size()};
}

// The position of the first of `tables` whose name is not before `name`.
template <class Table>
std::uint32_t lower_bound(const Tables<Table>& tables, std::string_view name) {
    std::uint32_t low = 0;
    for (std::uint32_t high = tables.size(); low < high;) {
        const auto middle = low + ((high - low) / 2);
        if (view(tables.Get(middle)->name()) < name) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

template <class Table>
const Table* lookup(const Tables<Table>& tables, std::string_view name) {
    const auto at = lower_bound(tables, name);
    return at < tables.size() && view(tables.Get(at)->name()) == name ? tables.Get(at) : nullptr;
}

// Guards against accidents, not attackers, at several gigabytes a second.
inline std::uint64_t section_checksum(std::string_view bytes) {
    return std::hash<std::string_view>{}(bytes);
}

struct IndexHeader {
    std::array<char, 8> magic{};
    std::uint64_t version = 0;
    fb::Section directory;  // the last section, so that a file cut short loses it
};

class IndexFile {
public:
    // Null if the file is missing or its directory is damaged.
    static std::unique_ptr<IndexFile> open(const fs::path& path);

    [[nodiscard]] const fb::Directory& directory() const { return *directory_; }
    // Empty, or null, if the section is damaged.
    [[nodiscard]] std::string_view bytes(const fb::Section& section) const;
    template <class Root>
    [[nodiscard]] const Root* read(const fb::Section* section) const {
        return root_in<Root>(bytes(*section));
    }

private:
    MappedFile file_;
    const fb::Directory* directory_ = nullptr;
};

struct IndexContents {
    struct Entry {
        std::string name;
        std::string_view recipe;  // an fb::Recipe
        std::vector<const Input*> inputs;
    };

    std::vector<Entry> entries;  // sorted by name
    std::vector<const Input*> api;
    std::vector<const Input*> listing;  // what decides which recipes there are
};

// Equal inputs must be one object.
void write_index(const fs::path& path, const Repository& repository, const IndexContents& contents);

}  // namespace weft::recipe
