// Files that one host writes and another reads.
//
// NFS promises only that whoever opens a file sees what was written before it was last closed, and
// it remembers for up to a minute that a name was missing. So nothing here keeps a file open.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "store/store.hpp"

namespace weft::build {

// Throws an Error if the file is gone, rather than bring back what was being removed.
void append_to(const std::filesystem::path& file, std::string_view text);

// Follows a growing file, and hands out whole lines only. A missing file has none.
class Tail {
public:
    explicit Tail(std::filesystem::path file) : file_(std::move(file)) {}

    std::string read();

private:
    std::filesystem::path file_;
    std::size_t offset_ = 0;
};

// As Store::has, even if another host installed it a moment ago.
[[nodiscard]] bool has_by_now(const store::Store& store, const spec::Node& node);

}  // namespace weft::build
