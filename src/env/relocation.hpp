// From the prefixes of a view's members to their places in it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "env/view_members.hpp"

namespace weft::env {

class Relocation {
public:
    Relocation(const std::vector<Member>& members, const std::filesystem::path& root);

    [[nodiscard]] std::string of(std::string_view text) const;

    // Rewrites the text files and links under `folder`, which is or will be the root. A file with
    // a NUL in it is left alone: its offsets would not survive a path of another length.
    void rewrite(const std::filesystem::path& folder) const;

private:
    std::filesystem::path root_;
    std::map<std::string, std::string, std::less<>> places_;  // by prefix
    std::string common_;                                      // what all prefixes start with
    std::size_t longest_ = 0;
};

}  // namespace weft::env
