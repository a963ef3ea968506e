#include "base/elf.hpp"

#include <link.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"

namespace weft {
namespace {

using Segment = ElfW(Phdr);

// Entries may all point at the same bytes, so without these a small file could cost its size
// squared. The kernel loads no more segments, and no longer path.
constexpr std::size_t most_segments = 65536 / sizeof(Segment);
constexpr std::size_t most_dynamic_entries = 16384;
constexpr std::size_t longest_name = PATH_MAX;

// Offsets come from the file, so each is checked: what lies past the end is empty, or zero.
std::string_view bytes_from(std::string_view bytes, std::size_t offset) {
    return bytes.substr(std::min(offset, bytes.size()));
}

template <class Struct>
Struct struct_at(std::string_view bytes, std::size_t offset) {
    Struct value{};
    bytes = bytes_from(bytes, offset);
    if (bytes.size() >= sizeof value) std::memcpy(&value, bytes.data(), sizeof value);
    return value;
}

std::string string_at(std::string_view bytes, std::size_t offset) {
    bytes = bytes_from(bytes, offset).substr(0, longest_name);
    return std::string(bytes.substr(0, bytes.find('\0')));
}

Elf::Span span_of(std::string_view part, std::string_view bytes) {
    return {static_cast<std::size_t>(part.data() - bytes.data()), part.size()};
}

std::string build_id_in(std::string_view notes, std::size_t alignment) {
    const auto aligned = [&](std::size_t size) {
        return (size + alignment - 1) & ~(alignment - 1);
    };
    while (!notes.empty()) {
        const auto note = struct_at<ElfW(Nhdr)>(notes, 0);
        const std::size_t content = aligned(sizeof note + note.n_namesz);
        if (note.n_type == NT_GNU_BUILD_ID && string_at(notes, sizeof note) == ELF_NOTE_GNU)
            return hex(bytes_from(notes, content).substr(0, note.n_descsz));
        notes = bytes_from(notes, aligned(content + note.n_descsz));
    }
    return {};
}

void read_dynamic(std::string_view bytes, std::string_view table,
                  const std::vector<Segment>& segments, Elf& elf) {
    std::vector<ElfW(Dyn)> entries;
    std::string_view strings = bytes.substr(bytes.size());
    for (std::size_t offset = 0;; offset += sizeof(ElfW(Dyn))) {
        const auto& entry = entries.emplace_back(struct_at<ElfW(Dyn)>(table, offset));
        if (entry.d_tag == DT_NULL || entries.size() == most_dynamic_entries) break;
        if (entry.d_tag != DT_STRTAB) continue;
        for (const Segment& segment : segments) {
            const std::size_t inside = entry.d_un.d_ptr - segment.p_vaddr;
            if (segment.p_type == PT_LOAD && inside < segment.p_filesz)
                strings = bytes_from(bytes, segment.p_offset + inside);
        }
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const auto& entry = entries[i];
        if (entry.d_tag == DT_NEEDED) elf.needed.push_back(string_at(strings, entry.d_un.d_val));
        if (entry.d_tag == DT_SONAME) elf.soname = string_at(strings, entry.d_un.d_val);
        if (entry.d_tag != DT_RPATH && entry.d_tag != DT_RUNPATH) continue;
        if (std::ranges::count(elf.run_paths, entry.d_tag == DT_RPATH, &Elf::RunPath::is_rpath) > 0)
            continue;
        const std::string_view rest = bytes_from(strings, entry.d_un.d_val);
        elf.run_paths.push_back({span_of(rest.substr(0, rest.find('\0')), bytes),
                                 span_of(table, bytes).offset + i * sizeof entry,
                                 entry.d_tag == DT_RPATH});
    }
}

std::optional<MappedFile> map_if_readable(const fs::path& file) {
    if (std::error_code absent; !fs::is_regular_file(file, absent)) return std::nullopt;
    try {
        return MappedFile(file);
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace

std::optional<Elf> Elf::parse(std::string_view bytes) {
    constexpr int word_size = sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32;
    const auto header = struct_at<ElfW(Ehdr)>(bytes, 0);
    if (!bytes.starts_with(ELFMAG) || header.e_ident[EI_CLASS] != word_size ||
        (header.e_type != ET_EXEC && header.e_type != ET_DYN) || header.e_phnum > most_segments) {
        return std::nullopt;
    }
    std::vector<Segment> segments(header.e_phnum);
    for (std::size_t i = 0; i < segments.size(); ++i)
        segments[i] = struct_at<Segment>(bytes, header.e_phoff + i * sizeof(Segment));

    Elf elf{.machine = header.e_machine};
    std::string_view dynamic = bytes.substr(bytes.size());
    for (const Segment& segment : segments) {
        const auto content = bytes_from(bytes, segment.p_offset).substr(0, segment.p_filesz);
        if (segment.p_type == PT_LOAD) elf.loaded.push_back(span_of(content, bytes));
        if (segment.p_type == PT_INTERP) {
            elf.interpreter = string_at(content, 0);
            elf.interpreter_room = span_of(content, bytes);
        }
        if (segment.p_type == PT_DYNAMIC) dynamic = content;
        if (segment.p_type == PT_NOTE && elf.build_id.empty())
            elf.build_id = build_id_in(content, segment.p_align == 8 ? 8 : 4);
    }
    read_dynamic(bytes, dynamic, segments, elf);
    return elf;
}

std::optional<Elf> Elf::read(const fs::path& file) {
    const auto content = map_if_readable(file);
    return content ? Elf::parse(content->bytes()) : std::nullopt;
}

std::string identity_of(const fs::path& file) {
    const auto content = map_if_readable(file);
    if (!content) return {};
    const std::string_view bytes = content->bytes();
    if (const auto elf = Elf::parse(bytes); elf && !elf->build_id.empty())
        return "build-id:" + elf->build_id;
    const std::size_t end = std::min<std::size_t>(bytes.size(), 1 << 20);
    Hasher hasher;
    hasher.update(std::to_string(bytes.size())).update(bytes.substr(0, end));
    return "ends:" + hex(hasher.update(bytes.substr(bytes.size() - end)).finish());
}

}  // namespace weft
