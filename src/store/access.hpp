// Who may read and write what is installed.
#pragma once

#include <filesystem>
#include <optional>

namespace weft::store {

struct Access {
    unsigned mode = 0755;      // of a folder or a program; other files get it without the x bits
    bool set_group_id = true;  // on folders, so that what is made in them is the group's too
    std::optional<unsigned> group;
};

// Each leaves links alone, and throws an Error that names the file.
void grant(const std::filesystem::path& path, const Access& access);
void grant_below(const std::filesystem::path& folder, const Access& access);  // and to itself
// Only the folders that it makes get the access.
void make_folders_with(const std::filesystem::path& folder, const std::optional<Access>& access);

// For what a store's users share: takes no right away, and passes over what is another user's.
void widen_if_mine(const std::filesystem::path& path, Access access);
// If it is missing, makes it empty, and widened from the moment that it has its name.
void make_shared_folder(const std::filesystem::path& folder, const Access& access);
void make_shared_file(const std::filesystem::path& file, const Access& access);

}  // namespace weft::store
