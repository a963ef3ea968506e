#include "source/program/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <memory>

#include "base/error.hpp"
#include "base/file.hpp"
#include "source/allowance.hpp"
#include "source/extension.hpp"
#include "source/program/url.hpp"

namespace weft::source {
namespace {

// What a source that is a single file is called.
fs::path own_name(const Source& source) {
    const std::string name = source.urls.empty() ? "" : file_name(source.urls.front());
    return name.empty() || name == "." || name == ".." ? fs::path(source.name).filename().string()
                                                       : name;
}

// libarchive's guards work on relative paths, so it has to run inside the folder.
class Inside {
public:
    explicit Inside(const fs::path& folder) : previous_(open_file(".", O_PATH)) {
        fs::current_path(folder);
    }
    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    ~Inside() { std::ignore = ::fchdir(previous_.get()); }

private:
    Fd previous_;
};

class Extraction {
public:
    Extraction(const fs::path& file, const Source& source)
        : source_(source), input_(open_to_read(file)), allowance_(input_) {
        archive_read_support_filter_all(reader_.get());
        archive_read_support_format_tar(reader_.get());
        archive_read_support_format_zip(reader_.get());
        if (is_compression(extension_of(source))) archive_read_support_format_raw(reader_.get());
        // Times are kept, or make would regenerate what a release ships. Owners are not.
        archive_write_disk_set_options(writer_.get(), ARCHIVE_EXTRACT_TIME |
                                                          ARCHIVE_EXTRACT_SECURE_NODOTDOT |
                                                          ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS |
                                                          ARCHIVE_EXTRACT_SECURE_SYMLINKS);
    }

    // Into the working directory.
    void run() {
        if (archive_read_open_fd(reader_.get(), input_.get(), 1U << 18U) != ARCHIVE_OK)
            fail(reader_, "if it is no archive, its recipe needs expand=False");
        archive_entry* entry = nullptr;
        for (int status = 0;
             (status = archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF;) {
            // A warning here is about a name's encoding, and its bytes are used as they are.
            if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail(reader_);
            add(entry);
        }
        if (archive_write_close(writer_.get()) != ARCHIVE_OK) fail(writer_);
    }

private:
    using Handle = std::unique_ptr<archive, int (*)(archive*)>;

    void add(archive_entry* entry) {
        if (archive_format(reader_.get()) == ARCHIVE_FORMAT_RAW)
            archive_entry_copy_pathname(entry, own_name(source_).stem().c_str());
        const char* name = archive_entry_pathname(entry);
        where_ = fmt::format("{}: ", name != nullptr ? name : "an entry");
        allowance_.add_entry(where_);
        allowance_.add_bytes(archive_entry_size(entry));

        const auto type = archive_entry_filetype(entry);
        if (type == AE_IFDIR) archive_entry_set_perm(entry, archive_entry_perm(entry) | 0700U);
        if (type != AE_IFCHR && type != AE_IFBLK && type != AE_IFIFO && type != AE_IFSOCK)
            write(entry);
        where_.clear();
    }

    // A warning here may be a full disk.
    void write(archive_entry* entry) {
        la_int64_t counted = archive_entry_size(entry);
        const bool has_data = counted > 0 || archive_entry_size_is_set(entry) == 0;
        if (archive_write_header(writer_.get(), entry) != ARCHIVE_OK) fail(writer_);
        while (has_data) {
            const void* block = nullptr;
            std::size_t size = 0;
            la_int64_t offset = 0;
            const int status = archive_read_data_block(reader_.get(), &block, &size, &offset);
            if (status == ARCHIVE_EOF) break;
            if (status != ARCHIVE_OK) fail(reader_);
            // A compressed file, or a zip that was streamed, states no size.
            if (const auto end = offset + static_cast<la_int64_t>(size); end > counted)
                allowance_.add_bytes(end - std::exchange(counted, end));
            if (archive_write_data_block(writer_.get(), block, size, offset) < 0) fail(writer_);
        }
        if (archive_write_finish_entry(writer_.get()) != ARCHIVE_OK) fail(writer_);
    }

    [[noreturn]] void fail(const Handle& handle, std::string hint = {}) const {
        const char* why = archive_error_string(handle.get());
        throw Error(where_ + (why != nullptr ? why : "it is damaged"), std::move(hint));
    }

    const Source& source_;
    Fd input_;
    Allowance allowance_;
    Handle reader_{archive_read_new(), archive_read_free};
    Handle writer_{archive_write_disk_new(), archive_write_free};
    std::string where_;  // the entry being written, to lead a message
};

void extract(const fs::path& file, const Source& source, const fs::path& folder) {
    const fs::path whole = fs::absolute(file);
    const Inside inside(folder);
    try {
        Extraction(whole, source).run();
    } catch (const Error& error) {
        throw Error(fmt::format("cannot unpack {}: {}", source.name, error.what()), error.hint());
    }
}

// The one visible entry if it is a folder: macOS puts hidden files beside it.
fs::path top_folder(const fs::path& unpacked) {
    std::vector<fs::path> visible;
    for (const auto& entry : fs::directory_iterator(unpacked)) {
        if (!entry.path().filename().string().starts_with('.')) visible.push_back(entry.path());
    }
    const bool single = visible.size() == 1 && fs::is_directory(fs::symlink_status(visible[0]));
    return single ? visible[0] : unpacked;
}

}  // namespace

std::string extension_of(const Source& source) {
    if (!source.extension.empty() || !source.expand) return source.extension;
    return known_extension(own_name(source));
}

void unpack(const fs::path& file, const Source& source) {
    const fs::path destination = normal_path(fs::absolute(source.destination));
    // A fixed name, so that the next attempt clears what a killed one left.
    const fs::path draft = destination.string() + ".unpacking";
    remove_tree(draft);
    make_folders(draft);
    try {
        if (source.expand) {
            extract(file, source, draft);
        } else {
            fs::copy_file(file, draft / own_name(source));
        }
        remove_tree(destination);
        fs::rename(source.expand && source.strip ? top_folder(draft) : draft, destination);
    } catch (...) {
        remove_tree(draft);
        throw;
    }
    remove_tree(draft);
}

void link_archive(const fs::path& file, const Source& source) {
    if (!source.expand || source.link_folder.empty()) return;
    remove_tree(source.link_folder);
    make_folders(source.link_folder);
    replace_link(source.link_folder / own_name(source), fs::absolute(file));
}

}  // namespace weft::source
