// Which prefixes are being filled or removed, so that what a killed weft leaves can be found.
//
// Each has a note, .weft/unfinished.v1/HASH, which is a link whose text is the prefix's place. A
// walk over the store could not tell such a prefix from one that Spack is building, or from a
// user's folder, and a row in the index would not survive `reindex`.
//
// The caller holds the node's making lock.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft::store {

struct Unfinished {
    std::string hash;
    std::string place;
};

std::filesystem::path unfinished_folder(const std::filesystem::path& root);

void note_unfinished(const std::filesystem::path& root, const Unfinished& work);
void note_finished(const std::filesystem::path& root, const std::string& hash);
// Empty if it has no note.
std::string unfinished_place(const std::filesystem::path& root, const std::string& hash);
std::vector<std::string> unfinished_hashes(const std::filesystem::path& root);  // needs no lock

// Removes a folder that is no install. If it cannot, as when another user's build was killed before
// its files were opened to the group, the folder is moved among the notes for `empty_trash`.
void discard(const std::filesystem::path& root, const std::filesystem::path& folder);
void empty_trash(const std::filesystem::path& root);  // as far as this user may; needs no lock

}  // namespace weft::store
