// Files that survive interruption: whatever is written appears under its name whole or not at
// all. Every failure is an Error that names the path.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/fd.hpp"

namespace weft {

namespace fs = std::filesystem;

// Without `.`, `..` or a final slash, so that one place has one spelling. It follows no link.
[[nodiscard]] fs::path normal_path(const fs::path& path);

[[nodiscard]] Fd open_file(const fs::path& file, int flags, unsigned mode = 0666);  // as open(2)
[[nodiscard]] Fd open_to_read(const fs::path& file);

[[nodiscard]] std::string read_file(const fs::path& file);
[[nodiscard]] std::optional<std::string> read_file_if_exists(const fs::path& file);

void make_folders(const fs::path& folder);

// Removes a file or a tree, read-only folders included, following no link. It need not exist.
void remove_tree(const fs::path& path);

// These return when the disk has it: a folder's names, or a tree with all that it holds.
void flush_folder(const fs::path& folder);
void flush_tree(const fs::path& folder);

// Flushes `finished`, and renames it.
void publish_file(const fs::path& finished, const fs::path& file);
// Makes a symbolic link, or changes one in a single step.
void replace_link(const fs::path& link, const fs::path& target);

// `yes` also survives a power cut, for the price of two fsyncs. Caches say `no`.
enum class Durable : bool { no, yes };

// A file being written beside its final name. It is removed unless committed.
class AtomicFile {
public:
    explicit AtomicFile(fs::path destination, unsigned mode = 0666);  // makes missing folders
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    // Give rights to this: once the file has its name, another user may have replaced it.
    [[nodiscard]] const fs::path& draft() const { return draft_; }
    void write(std::string_view bytes);
    void close();  // so that many can wait to be committed
    void commit(Durable durable = Durable::no);
    // None appears before its bytes are on the disk, and many share one flush.
    static void commit_all(std::deque<AtomicFile>& files);

private:
    fs::path destination_;
    fs::path draft_;
    Fd fd_;
    int new_folders_ = 0;
};

void write_file(const fs::path& file, std::string_view content, Durable durable = Durable::no);
// With just this mode, whatever the umask.
void write_file(const fs::path& file, std::string_view content, fs::perms mode,
                Durable durable = Durable::no);

// A whole file, read-only. Its bytes stay at the same address when this is moved.
class MappedFile {
public:
    MappedFile() = default;
    explicit MappedFile(const fs::path& file);
    MappedFile(const Fd& fd, const fs::path& file);  // the name is for errors
    [[nodiscard]] static std::optional<MappedFile> open_if_exists(const fs::path& file);
    MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
    MappedFile& operator=(MappedFile&& other) noexcept;
    ~MappedFile();

    [[nodiscard]] std::string_view bytes() const { return bytes_; }

private:
    std::string_view bytes_;
};

// A new private folder, removed with all it holds unless released.
class TempDir {
public:
    TempDir();  // under $TMPDIR
    explicit TempDir(const fs::path& parent, std::string_view stem = "weft");
    TempDir(TempDir&& other) noexcept : path_(other.release()) {}
    TempDir& operator=(TempDir&& other) noexcept;
    ~TempDir();

    [[nodiscard]] const fs::path& path() const { return path_; }
    fs::path release() noexcept { return std::exchange(path_, {}); }

private:
    fs::path path_;
};

}  // namespace weft
