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

    // Rewrites the text files and links under `folder`, which is or will be the root.
    void rewrite(const std::filesystem::path& folder) const;

private:
    std::filesystem::path root_;
    std::map<std::string, std::string, std::less<>> places_;  // by prefix
    std::string common_;                                      // what all prefixes start with
    std::set<std::size_t, std::greater<>> lengths_;           // of the prefixes
};

}  // namespace weft::env
