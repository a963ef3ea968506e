#include "store/access.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "base/draft.hpp"
#include "base/error.hpp"
#include "base/file.hpp"

namespace weft::store {
namespace {

// Nobody may find it before it is theirs to write in, even if this weft is killed.
void make_folder_opened(const fs::path& folder, const auto& open) {
    const fs::path draft = draft_in(folder.parent_path());
    if (::mkdir(draft.c_str(), 0777) != 0) throw_errno("cannot make the folder " + folder.string());
    open(draft);
    if (::renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, folder.c_str(), RENAME_NOREPLACE) == 0)
        return;
    // NFS lacks that flag.
    if (!fs::exists(folder) && ::rename(draft.c_str(), folder.c_str()) == 0) return;
    const int reason = errno;
    ::rmdir(draft.c_str());
    if (fs::exists(folder)) return;
    errno = reason;
    throw_errno("cannot make the folder " + folder.string());
}

}  // namespace

void grant(const fs::path& path, const Access& access) {
    struct stat status {};
    if (::lstat(path.c_str(), &status) != 0) throw_errno("cannot read " + path.string());
    if (S_ISLNK(status.st_mode)) return;

    unsigned mode = access.mode | (status.st_mode & (S_ISUID | S_ISGID | S_ISVTX));
    if (S_ISDIR(status.st_mode)) {
        if (access.set_group_id && (mode & S_IRWXG) != 0) mode |= S_ISGID;
    } else if (((mode & S_ISUID) != 0 && (mode & (S_IWGRP | S_IWOTH)) != 0) ||
               ((mode & S_ISGID) != 0 && (mode & S_IWOTH) != 0)) {
        throw Error(path.string() + " runs with its owner's rights, so others may not write it",
                    "give this package `permissions: {write: user}` in packages.yaml");
    } else if ((status.st_mode & 0111) == 0) {
        mode &= ~0111U;
    }
    // The group first, since a change of it clears the set-id bits.
    if (access.group && *access.group != status.st_gid &&
        ::lchown(path.c_str(), static_cast<uid_t>(-1), *access.group) != 0) {
        throw_errno("cannot change the group of " + path.string());
    }
    if (::chmod(path.c_str(), mode) != 0) throw_errno("cannot change the mode of " + path.string());
}

void grant_below(const fs::path& folder, const Access& access) {
    grant(folder, access);
    for (const auto& entry : fs::recursive_directory_iterator(folder)) grant(entry.path(), access);
}

void make_folders_with(const fs::path& folder, const std::optional<Access>& access) {
    if (!access) return make_folders(folder);
    if (fs::exists(folder)) return;
    make_folders_with(folder.parent_path(), access);
    make_folder_opened(folder, [&](const fs::path& draft) { grant(draft, *access); });
}

void make_shared_folder(const fs::path& folder, const Access& access) {
    if (fs::exists(folder)) return;
    make_folders(folder.parent_path());
    make_folder_opened(folder, [&](const fs::path& draft) { widen_if_mine(draft, access); });
}

void make_shared_file(const fs::path& file, const Access& access) {
    if (fs::exists(file)) return;
    const fs::path draft = draft_in(file.parent_path());
    std::ignore = open_file(draft, O_WRONLY | O_CREAT | O_EXCL);
    widen_if_mine(draft, access);
    // Unlike a rename, this never replaces a file that another weft has just made and locked.
    std::ignore = ::link(draft.c_str(), file.c_str());
    ::unlink(draft.c_str());
}

void widen_if_mine(const fs::path& path, Access access) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || status.st_uid != ::geteuid()) return;
    access.mode |= status.st_mode & 0777U;
    grant(path, access);
}

}  // namespace weft::store
