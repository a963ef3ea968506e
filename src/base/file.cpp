#include "base/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/digest.hpp"
#include "base/error.hpp"

namespace weft {
namespace {

Fd open_if_exists(const fs::path& file) {
    Fd fd(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!fd && errno != ENOENT && errno != ENOTDIR) throw_errno("cannot open " + file.string());
    return fd;
}

std::string read_named(const Fd& fd, const fs::path& file) {
    try {
        return fd.read_all();
    } catch (const Error& error) {
        throw Error(Origin{file}, error.what());
    }
}

fs::path folder_of(const fs::path& file) {
    return file.has_parent_path() ? file.parent_path() : ".";
}

// Random, not the process id: other hosts write to the same folder.
std::string unique_suffix() {
    std::string bytes(8, '\0');
    if (::getrandom(bytes.data(), bytes.size(), 0) < 0) throw_errno("cannot get random bytes");
    return base32(bytes);
}

void make_folders_writable(const fs::path& path) {
    std::error_code ignored;  // the removal that follows reports what is still wrong
    if (!fs::is_directory(fs::symlink_status(path, ignored))) return;
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, ignored);
    for (const auto& entry : fs::directory_iterator(path, ignored)) {
        make_folders_writable(entry.path());
    }
}

fs::path temporary_root() {
    const char* root = std::getenv("TMPDIR");
    return root != nullptr && *root != '\0' ? root : "/tmp";
}

}  // namespace

Fd open_file(const fs::path& file, int flags, unsigned mode) {
    Fd fd(::open(file.c_str(), flags | O_CLOEXEC, mode));
    if (!fd) throw_errno("cannot open " + file.string());
    return fd;
}

Fd open_to_read(const fs::path& file) {
    return open_file(file, O_RDONLY);
}

std::string read_file(const fs::path& file) {
    return read_named(open_to_read(file), file);
}

std::optional<std::string> read_file_if_exists(const fs::path& file) {
    const Fd fd = open_if_exists(file);
    if (!fd) return {};
    return read_named(fd, file);
}

void make_folders(const fs::path& folder) {
    std::error_code code;
    fs::create_directories(folder, code);
    if (code) throw Error("cannot make the folder " + folder.string() + ": " + code.message());
}

void remove_tree(const fs::path& path) {
    std::error_code code;
    fs::remove_all(path, code);
    if (!code) return;
    make_folders_writable(path);
    fs::remove_all(path, code);
    if (code) throw Error("cannot remove " + path.string() + ": " + code.message());
}

AtomicFile::AtomicFile(fs::path destination, unsigned mode)
    : destination_(std::move(destination)),
      draft_(folder_of(destination_) / (".draft-" + unique_suffix())) {
    make_folders(folder_of(destination_));
    fd_ = Fd(::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (!fd_) throw_errno("cannot write " + destination_.string());
}

AtomicFile::~AtomicFile() {
    if (!draft_.empty()) ::unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    try {
        fd_.write_all(bytes);
    } catch (const Error& error) {
        throw Error(Origin{destination_}, error.what());
    }
}

void AtomicFile::commit(Durable durable) {
    // NFS reports a full disk only on close.
    if ((durable == Durable::yes && ::fsync(fd_.get()) != 0) || ::close(fd_.release()) != 0 ||
        ::rename(draft_.c_str(), destination_.c_str()) != 0) {
        throw_errno("cannot write " + destination_.string());
    }
    draft_.clear();
    // Some file systems cannot sync a folder; the file is in place all the same.
    if (durable == Durable::yes) ::fsync(open_to_read(folder_of(destination_)).get());
}

void write_file(const fs::path& file, std::string_view content, Durable durable) {
    AtomicFile draft(file);
    draft.write(content);
    draft.commit(durable);
}

MappedFile::MappedFile(const fs::path& file) : MappedFile(open_to_read(file), file) {}

MappedFile::MappedFile(const Fd& fd, const fs::path& file) {
    struct stat status {};
    if (::fstat(fd.get(), &status) != 0) throw_errno("cannot read " + file.string());
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size == 0) return;
    const void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd.get(), 0);
    if (start == MAP_FAILED) throw_errno("cannot map " + file.string());
    bytes_ = {static_cast<const char*>(start), size};
}

std::optional<MappedFile> MappedFile::open_if_exists(const fs::path& file) {
    const Fd fd = weft::open_if_exists(file);
    if (!fd) return {};
    return MappedFile(fd, file);
}

MappedFile& MappedFile::operator=(MappedFile&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
}

MappedFile::~MappedFile() {
    if (!bytes_.empty()) ::munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

TempDir::TempDir() : TempDir(temporary_root()) {}

TempDir::TempDir(const fs::path& parent, std::string_view stem) {
    make_folders(parent);
    std::string name = (parent / stem).string() + "-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) {
        throw_errno("cannot make a folder in " + parent.string());
    }
    path_ = name;
}

TempDir& TempDir::operator=(TempDir&& other) noexcept {
    const TempDir old(std::move(*this));
    path_ = other.release();
    return *this;
}

TempDir::~TempDir() {
    try {
        if (!path_.empty()) remove_tree(path_);
    } catch (const std::exception&) {  // a leftover is no reason to fail
        return;
    }
}

}  // namespace weft
