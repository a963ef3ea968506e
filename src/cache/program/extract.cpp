#include "cache/program/extract.hpp"

#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <unordered_set>
#include <vector>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "cache/program/gzip.hpp"
#include "source/allowance.hpp"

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
    Extractor(const Fd& file, fs::path folder)
        : file_(file), folder_(std::move(folder)), allowance_(file) {}

    Extracted run() {
        ::lseek(file_.get(), 0, SEEK_SET);
        check(reader_, archive_read_support_filter_gzip(reader_.get()));
        check(reader_, archive_read_support_format_tar(reader_.get()));
        check(reader_, archive_read_open_fd(reader_.get(), file_.get(), block_.size()));
        while (true) {
            archive_entry* entry = nullptr;
            const int status = archive_read_next_header(reader_.get(), &entry);
            if (status == ARCHIVE_EOF) return std::move(result_);
            check(reader_, status == ARCHIVE_RETRY ? ARCHIVE_FATAL : status);
            add(entry);
        }
    }

private:
    void add(archive_entry* entry) {
        const std::string name = safe_name(archive_entry_pathname(entry));
        allowance_.add_entry(name);
        allowance_.add_bytes(archive_entry_size(entry));
        const auto type = archive_entry_filetype(entry);
        make_folder(type == AE_IFDIR ? fs::path(name) : fs::path(name).parent_path());
        if (const char* other = archive_entry_hardlink(entry)) {
            const auto first = result_.files.find(safe_name(other));
            if (first == result_.files.end())
                throw Error(fmt::format("its entry {} is a hard link to no file of its own", name));
            fs::create_hard_link(folder_ / first->second, folder_ / name);
            result_.files[name] = first->second;
        } else if (const char* target = archive_entry_symlink(entry); target && type == AE_IFLNK) {
            // It is kept in memory, where its length has no other limit.
            if (std::strlen(target) >= PATH_MAX)
                throw Error(fmt::format("its link {} is longer than any path", name));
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

    const Fd& file_;
    fs::path folder_;
    source::Allowance allowance_;
    Handle reader_{archive_read_new(), archive_read_free};
    std::vector<char> block_ = std::vector<char>(1 << 18);
    std::unordered_set<std::string> folders_;
    Extracted result_;
};

}  // namespace

Extracted extract(const Fd& archive, const fs::path& folder) {
    return Extractor(archive, folder).run();
}

}  // namespace weft::cache
