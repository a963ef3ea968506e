#include "base/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <map>
#include <vector>

#include "base/draft.hpp"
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

// Beyond this, one flush of the whole file system is quicker.
constexpr std::size_t most_single_flushes = 32;

// A failure may be about anybody's file, so it only means that ours must be asked one by one.
bool flush_file_system(const fs::path& path) {
    return ::syncfs(open_to_read(path).get()) == 0;
}

void flush_file(const fs::path& file) {
    const Fd fd(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!fd && errno == EACCES && flush_file_system(folder_of(file))) return;
    if (!fd || ::fsync(fd.get()) != 0) throw_errno("cannot write " + file.string());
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

fs::path normal_path(const fs::path& path) {
    const fs::path normal = path.lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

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

void flush_folder(const fs::path& folder) {
    // Some file systems cannot, and one may write where one may not read.
    const Fd fd(::open(folder.c_str(), O_RDONLY | O_CLOEXEC));
    if (fd) ::fsync(fd.get());
}

void flush_tree(const fs::path& folder) {
    std::vector<fs::directory_entry> entries;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_symlink() || !(entry.is_regular_file() || entry.is_directory())) continue;
        if (entries.size() == most_single_flushes && flush_file_system(folder)) return;
        entries.push_back(entry);
    }
    for (const auto& entry : entries)
        entry.is_directory() ? flush_folder(entry) : flush_file(entry);
    flush_folder(folder);
    flush_folder(folder_of(folder));
}

void publish_file(const fs::path& finished, const fs::path& file) {
    flush_file(finished);
    if (::rename(finished.c_str(), file.c_str()) != 0) throw_errno("cannot write " + file.string());
    flush_folder(folder_of(file));
}

void replace_link(const fs::path& link, const fs::path& target) {
    const fs::path draft = draft_in(folder_of(link));
    if (::symlink(target.c_str(), draft.c_str()) == 0 && ::rename(draft.c_str(), link.c_str()) == 0)
        return;
    const int reason = errno;
    ::unlink(draft.c_str());
    errno = reason;
    throw_errno("cannot make " + link.string());
}

AtomicFile::AtomicFile(fs::path destination, unsigned mode)
    : destination_(std::move(destination)), draft_(draft_in(folder_of(destination_))) {
    for (auto folder = folder_of(destination_);
         ::access(folder.c_str(), F_OK) != 0 && errno == ENOENT; folder = folder_of(folder))
        ++new_folders_;
    if (new_folders_ > 0) make_folders(folder_of(destination_));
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

void AtomicFile::close() {
    // NFS reports a full disk only now.
    if (fd_ && ::close(fd_.release()) != 0) throw_errno("cannot write " + destination_.string());
}

void AtomicFile::commit(Durable durable) {
    if (durable == Durable::yes && !fd_) flush_file(draft_);
    if (durable == Durable::yes && fd_ && ::fsync(fd_.get()) != 0)
        throw_errno("cannot write " + destination_.string());
    close();
    if (::rename(draft_.c_str(), destination_.c_str()) != 0)
        throw_errno("cannot write " + destination_.string());
    draft_.clear();
    if (durable == Durable::no) return;
    fs::path path = destination_;
    for (int level = 0; level <= new_folders_; ++level) flush_folder(path = folder_of(path));
}

void AtomicFile::commit_all(std::deque<AtomicFile>& files) {
    const bool are_many = files.size() > most_single_flushes;
    std::map<dev_t, bool> is_flushed;
    for (AtomicFile& file : files) {
        struct stat status {};
        const bool shares = are_many && ::stat(file.draft_.c_str(), &status) == 0;
        if (shares && !is_flushed.contains(status.st_dev))
            is_flushed[status.st_dev] = flush_file_system(file.draft_);
        file.commit(shares && is_flushed[status.st_dev] ? Durable::no : Durable::yes);
    }
}

void write_file(const fs::path& file, std::string_view content, Durable durable) {
    AtomicFile draft(file);
    draft.write(content);
    draft.commit(durable);
}

void write_file(const fs::path& file, std::string_view content, fs::perms mode, Durable durable) {
    AtomicFile next(file, static_cast<unsigned>(mode));
    next.write(content);
    fs::permissions(next.draft(), mode);
    next.commit(durable);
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
