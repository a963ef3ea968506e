// From the prefixes of a view's members to their places in it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/path_map.hpp"
#include "env/view_members.hpp"

namespace weft::env {

// A file with a NUL in it is left alone: its offsets would not survive a path of another length.
void edit_if_text(const std::filesystem::path& file,
                  const std::function<std::string(std::string_view)>& edit);

class Relocation {
public:
    Relocation(const std::vector<Member>& members, const std::filesystem::path& root);

    [[nodiscard]] std::string of(std::string_view text) const { return places_.apply(text); }

    // For a program, whose offsets must hold: a place is led by as many slashes as make it the
    // length of the prefix. A prefix that is shorter than its place stays.
    [[nodiscard]] std::string in_place(std::string_view bytes) const {
        return padded_places_.apply(bytes);
    }

    // Rewrites the text files, ELF files and links under `folder`, which is or will be the root.
    // Warns if some ELF file still names a member's prefix.
    void rewrite(const std::filesystem::path& folder) const;

private:
    [[nodiscard]] bool move_program(const std::filesystem::path& file) const;  // all of it?

    std::filesystem::path root_;
    PathMap places_;
    PathMap padded_places_;
};

}  // namespace weft::env
