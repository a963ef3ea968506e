// The input is a line of old and new folders, in turn, and then a file of a binary package.
#include "base/elf.hpp"
#include "base/text.hpp"
#include "cache/relocate.hpp"
#include "harness.hpp"

namespace weft::fuzz {

void relocation(std::string_view input) {
    constexpr std::size_t longest_line = 512;  // new folders are ours, and not a package's
    const auto halves = split_once(input, '\n');
    if (!halves || halves->first.size() > longest_line) return;
    const std::string_view bytes = halves->second;
    const auto folders = split_words(halves->first);
    PathMap places;
    for (std::size_t i = 0; i + 1 < folders.size(); i += 2)
        places.add(std::string(folders[i]), std::string(folders[i + 1]));

    const auto is_inside = [&](std::size_t offset, std::size_t size) {
        return offset <= bytes.size() && size <= bytes.size() - offset;
    };
    if (const auto elf = Elf::parse(bytes)) {
        for (const auto& span : elf->loaded)
            require(is_inside(span.offset, span.size), "a segment is in the file");
    }
    if (const auto patch = accepted([&] { return cache::patch_for(bytes, places); })) {
        for (const auto& edit : patch->edits)
            require(is_inside(edit.offset, edit.bytes.size()), "an edit keeps the file's size");
    }
    require(!places.moves_nothing() || places.apply(bytes) == bytes, "no move changes nothing");
    static_cast<void>(cache::relocated_text(bytes, places, "/store/bin/sbang"));
}

}  // namespace weft::fuzz
