#include "store/unfinished.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "store/layout.hpp"

namespace weft::store {
namespace {

constexpr std::string_view trash_mark = "trash-";

std::vector<std::string> names_among_notes(const fs::path& root) {
    std::vector<std::string> names;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(unfinished_folder(root), absent))
        names.push_back(entry.path().filename());
    return names;
}

}  // namespace

fs::path unfinished_folder(const fs::path& root) {
    return root / own_folder / "unfinished.v1";
}

void note_unfinished(const fs::path& root, const Unfinished& work) {
    const std::string noted = unfinished_place(root, work.hash);
    if (noted == work.place) return;
    if (!noted.empty()) note_finished(root, work.hash);
    const fs::path note = unfinished_folder(root) / work.hash;
    if (::symlink(work.place.c_str(), note.c_str()) != 0)
        throw_errno("cannot write " + note.string());
}

void note_finished(const fs::path& root, const std::string& hash) {
    ::unlink((unfinished_folder(root) / hash).c_str());
}

std::string unfinished_place(const fs::path& root, const std::string& hash) {
    std::error_code absent;
    const fs::path place = fs::read_symlink(unfinished_folder(root) / hash, absent);
    const bool leads_out =
        place.is_absolute() || std::find(place.begin(), place.end(), "..") != place.end();
    return leads_out ? "" : place;
}

std::vector<std::string> unfinished_hashes(const fs::path& root) {
    constexpr std::size_t hash_length = 32;
    auto names = names_among_notes(root);
    std::erase_if(names, [](const std::string& name) {
        return name.size() != hash_length ||
               name.find_first_not_of("abcdefghijklmnopqrstuvwxyz234567") != std::string::npos;
    });
    return names;
}

void discard(const fs::path& root, const fs::path& folder) {
    try {
        remove_tree(folder);
    } catch (const Error&) {
        struct stat status {};
        if (::lstat(folder.c_str(), &status) != 0) throw;
        const auto trash = unfinished_folder(root) / fmt::format("{}{}", trash_mark, status.st_ino);
        if (::rename(folder.c_str(), trash.c_str()) != 0) throw;
    }
}

void empty_trash(const fs::path& root) {
    for (const std::string& name : names_among_notes(root)) {
        try {
            if (name.starts_with(trash_mark)) remove_tree(unfinished_folder(root) / name);
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its owner can
        }
    }
}

}  // namespace weft::store
