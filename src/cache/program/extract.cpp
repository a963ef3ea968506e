#include "cache/program/extract.hpp"

#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <unordered_set>
#include <vector>

#include <algorithm>
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cache/program/gzip.hpp"

namespace weft::cache {
namespace {

std::string safe_name(const char* written) {
    const std::string_view name = written != nullptr ? written : "";
    auto parts = split(name, '/');
    if (name.starts_with('/') || std::ranges::count(parts, "..") > 0)
        throw Error(fmt::format("its entry {} leads out of its folder", name));
    std::erase_if(parts, [](std::string_view part) { return part.empty() || part == "."; });
    return join(parts, "/");
}

class Extractor {
public:
    explicit Extractor(fs::path folder) : folder_(std::move(folder)) {}

    Extracted run(const Fd& file) {
        ::lseek(file.get(), 0, SEEK_SET);
        check(reader_, archive_read_support_filter_gzip(reader_.get()));
        check(reader_, archive_read_support_format_tar(reader_.get()));
        check(reader_, archive_read_open_fd(reader_.get(), file.get(), block_.size()));
        for (std::size_t count = 0;; ++count) {
            archive_entry* entry = nullptr;
            const int status = archive_read_next_header(reader_.get(), &entry);
            if (status == ARCHIVE_EOF) return std::move(result_);
            check(reader_, status == ARCHIVE_RETRY ? ARCHIVE_FATAL : status);
            if (count == most_entries) throw Error(fmt::format("it has over {} entries", count));
            add(entry);
        }
    }

private:
    void add(archive_entry* entry) {
        const std::string name = safe_name(archive_entry_pathname(entry));
        const auto type = archive_entry_filetype(entry);
        make_folder(type == AE_IFDIR ? fs::path(name) : fs::path(name).parent_path());
        if (const char* other = archive_entry_hardlink(entry)) {
            const auto first = result_.files.find(safe_name(other));
            if (first == result_.files.end())
                throw Error(fmt::format("its entry {} is a hard link to no file of its own", name));
            fs::create_hard_link(folder_ / first->second, folder_ / name);
            result_.files[name] = first->second;
        } else if (const char* target = archive_entry_symlink(entry); target && type == AE_IFLNK) {
            result_.links[name] = target;
        } else if (type == AE_IFREG) {
            write(entry, folder_ / name);
            result_.files[name] = name;
        }
    }

    void make_folder(const fs::path& name) {
        if (folders_.insert(name).second) make_folders(folder_ / name);
    }

    void write(archive_entry* entry, const fs::path& file) {
        const auto size = static_cast<std::uint64_t>(archive_entry_size(entry));
        if (size > most_unpacked_bytes || (bytes_ += size) > most_unpacked_bytes)
            throw Error("it expands to more than " + format_bytes(most_unpacked_bytes));
        const bool is_program = (archive_entry_perm(entry) & S_IXUSR) != 0;
        Fd out = open_file(file, O_WRONLY | O_CREAT | O_EXCL, is_program ? 0777 : 0666);
        while (const la_ssize_t got =
                   archive_read_data(reader_.get(), block_.data(), block_.size())) {
            check(reader_, got < 0 ? ARCHIVE_FATAL : got);
            out.write_all({block_.data(), static_cast<std::size_t>(got)});
        }
        if (const timespec time{archive_entry_mtime(entry), 0}; time.tv_sec > 0)
            ::futimens(out.get(), std::array{time, time}.data());
        if (::close(out.release()) != 0) throw_errno("cannot write " + file.string());
    }

    fs::path folder_;
    Handle reader_{archive_read_new(), archive_read_free};
    std::vector<char> block_ = std::vector<char>(1 << 18);
    std::unordered_set<std::string> folders_;
    std::uint64_t bytes_ = 0;
    Extracted result_;
};

}  // namespace

Extracted extract(const Fd& archive, const fs::path& folder) {
    return Extractor(folder).run(archive);
}

}  // namespace weft::cache
