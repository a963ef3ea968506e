#include "source/program/pack.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <memory>

#include "base/error.hpp"
#include "base/file.hpp"

namespace weft::source {

void pack(const fs::path& folder, const fs::path& file, unsigned mode) {
    using Handle = std::unique_ptr<archive, int (*)(archive*)>;
    const Handle disk(archive_read_disk_new(), archive_read_free);
    const fs::path partial = file.string() + ".part";
    make_folders(file.parent_path());
    fs::remove(partial);
    Fd output = open_file(partial, O_WRONLY | O_CREAT | O_EXCL, mode);
    const Handle writer(archive_write_new(), archive_write_free);
    // A warning is about a name's encoding.
    const auto check = [&](const Handle& handle, la_ssize_t status) {
        if (status >= ARCHIVE_WARN) return;
        const char* why = archive_error_string(handle.get());
        throw Error(fmt::format("cannot write {}: {}", file.string(), why != nullptr ? why : ""));
    };
    check(writer, archive_write_set_format_pax_restricted(writer.get()));
    check(writer, archive_write_add_filter_gzip(writer.get()));
    check(writer, archive_write_set_options(writer.get(), "gzip:compression-level=1"));
    check(writer, archive_write_open_fd(writer.get(), output.get()));

    for (const auto& item : fs::recursive_directory_iterator(folder)) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             archive_entry_free);
        archive_entry_copy_sourcepath(entry.get(), item.path().c_str());
        check(disk, archive_read_disk_entry_from_file(disk.get(), entry.get(), -1, nullptr));
        archive_entry_sparse_clear(entry.get());
        archive_entry_copy_pathname(entry.get(),
                                    item.path().lexically_relative(folder.parent_path()).c_str());
        check(writer, archive_write_header(writer.get(), entry.get()));
        if (archive_entry_filetype(entry.get()) != AE_IFREG) continue;
        const Fd input = open_to_read(item.path());
        for (std::string block; input.read_some(block); block.clear())
            check(writer, archive_write_data(writer.get(), block.data(), block.size()));
    }
    check(writer, archive_write_close(writer.get()));
    if (::close(output.release()) != 0) throw_errno("cannot write " + file.string());
    publish_file(partial, file);
}

}  // namespace weft::source
