// From the prefixes of a view's members to their places in it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "env/view_members.hpp"

namespace weft::env {

// A file with a NUL in it is left alone: its offsets would not survive a path of another length.
void edit_if_text(const std::filesystem::path& file,
                  const std::function<std::string(std::string_view)>& edit);

class Relocation {
public:
    Relocation(const std::vector<Member>& members, const std::filesystem::path& root);

    [[nodiscard]] std::string of(std::string_view text) const;

    // For a program, whose offsets must hold: a place is led by as many slashes as make it the
    // length of the prefix. A prefix that is shorter than its place stays.
    [[nodiscard]] std::string in_place(std::string_view bytes) const;

    // Rewrites the text files, ELF files and links under `folder`, which is or will be the root.
    // Warns if some ELF file still names a member's prefix.
    void rewrite(const std::filesystem::path& folder) const;

private:
    using Replacement =
        std::function<std::string(const std::string& prefix, const std::string& place)>;

    [[nodiscard]] std::string replaced(std::string_view text, const Replacement& replacement) const;
    [[nodiscard]] bool move_program(const std::filesystem::path& file) const;  // all of it?

    std::filesystem::path root_;
    std::map<std::string, std::string, std::less<>> places_;  // by prefix
    std::string common_;                                      // what all prefixes start with
    std::set<std::size_t, std::greater<>> lengths_;           // of the prefixes
};

}  // namespace weft::env
