#include <archive_entry.h>
#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/file.hpp"
#include "base/path_map.hpp"
#include "cache/program/gzip.hpp"
#include "cache/program/package.hpp"
#include "spec/json.hpp"
#include "store/layout.hpp"

namespace weft::cache {
namespace {

class Packer {
public:
    Packer(const spec::NodePtr& node, const Prefixes& prefixes, Writer& tar)
        : node_(node), prefix_(prefixes.at(node->hash)), tar_(tar) {
        const Roots roots = Roots::of(prefix_);
        notes_ = {{"buildpath", roots.padded},
                  {"relative_prefix", prefix_.lexically_relative(roots.padded)},
                  {"hardlinks_deduped", true},
                  {"relocate_binaries", Json::array()},
                  {"relocate_textfiles", Json::array()},
                  {"relocate_links", Json::array()}};
        if (!roots.sbang.empty()) notes_["sbang_install_path"] = roots.sbang;
        for (const fs::path& path : {roots.padded, roots.sbang}) places_.add(path, path);
        for (const spec::NodePtr& each : spec::postorder({node})) {
            if (each->external) continue;
            const std::string& place = prefixes.at(each->hash);
            notes_["hash_to_prefix"][each->hash] = place;
            places_.add(place, place);
        }
    }

    void run() {
        fs::path above;
        for (const fs::path& folder : prefix_.relative_path())
            header(above /= folder, AE_IFDIR, 0755);
        add_contents(prefix_, {});
        if (!fs::exists(prefix_ / ".spack")) header(above / ".spack", AE_IFDIR, 0755);
        if (fs::exists(prefix_ / store::own_folder))
            add(prefix_ / store::own_folder, travelling_records);
        if (!fs::exists(prefix_ / ".spack/spec.json"))
            add_text(".spack/spec.json", spec::to_json(node_));
        add_text(notes_file, notes_.dump(1));  // JSON is YAML too
    }

private:
    // In order of name, so that one prefix always makes the same bytes.
    void add_contents(const fs::path& folder, const fs::path& name) {
        std::vector<fs::path> children(fs::directory_iterator(folder), {});
        std::ranges::sort(children);
        for (const fs::path& child : children) {
            const fs::path inner = name / child.filename();
            if (inner == store::own_folder || inner == notes_file ||
                (name == travelling_records && stays_behind(child.filename())) ||
                (inner == travelling_records && fs::exists(prefix_ / store::own_folder))) {
                continue;
            }
            add(child, inner);
        }
    }

    void add(const fs::path& file, const fs::path& name) {
        struct stat status {};
        if (::lstat(file.c_str(), &status) != 0) throw_errno("cannot read " + file.string());
        const fs::path entry = prefix_.relative_path() / name;
        if (S_ISDIR(status.st_mode)) {
            header(entry, AE_IFDIR, 0755);
            add_contents(file, name);
        } else if (S_ISLNK(status.st_mode)) {
            const fs::path target = fs::read_symlink(file);
            if (places_.find(target.native())) notes_["relocate_links"].push_back(name);
            header(entry, AE_IFLNK, 0755,
                   [&](archive_entry* it) { archive_entry_copy_symlink(it, target.c_str()); });
        } else if (S_ISREG(status.st_mode)) {
            add_file(file, name, status);
        }
    }

    void add_file(const fs::path& file, const fs::path& name, const struct stat& status) {
        const fs::path entry = prefix_.relative_path() / name;
        const unsigned mode = (status.st_mode & S_IXUSR) != 0 ? 0755 : 0644;
        if (status.st_nlink > 1) {
            const auto [first, is_new] = inodes_.try_emplace({status.st_dev, status.st_ino}, entry);
            const fs::path& target = first->second;
            if (!is_new) {
                return header(entry, AE_IFREG, mode, [&](archive_entry* it) {
                    archive_entry_copy_hardlink(it, target.c_str());
                });
            }
        }
        const MappedFile content(file);
        const std::string_view bytes = content.bytes();
        if (*name.begin() != ".spack" && places_.find(bytes)) {
            if (bytes.starts_with(ELFMAG)) notes_["relocate_binaries"].push_back(name);
            if (bytes.find('\0') == std::string_view::npos)
                notes_["relocate_textfiles"].push_back(name);
        }
        // Times are kept, or Python would take its compiled modules for stale.
        header(entry, AE_IFREG, mode, [&](archive_entry* it) {
            archive_entry_set_size(it, static_cast<la_int64_t>(bytes.size()));
            archive_entry_set_mtime(it, status.st_mtim.tv_sec, 0);
        });
        tar_.write(bytes);
    }

    void add_text(const char* name, const std::string& text) {
        header(prefix_.relative_path() / name, AE_IFREG, 0644, [&](archive_entry* it) {
            archive_entry_set_size(it, static_cast<la_int64_t>(text.size()));
        });
        tar_.write(text);
    }

    void header(const fs::path& name, unsigned type, unsigned mode,
                const std::function<void(archive_entry*)>& complete = {}) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             archive_entry_free);
        archive_entry_copy_pathname(entry.get(), name.c_str());
        archive_entry_set_mode(entry.get(), type | mode);
        archive_entry_set_size(entry.get(), 0);
        if (complete) complete(entry.get());
        tar_.begin(entry.get());
    }

    spec::NodePtr node_;
    fs::path prefix_;
    Writer& tar_;
    PathMap places_;
    Json notes_;
    std::map<std::pair<dev_t, ino_t>, fs::path> inodes_;  // the first name of each
};

}  // namespace

bool stays_behind(const fs::path& record) {
    return record == "install.json" || record == "claim.json" || record == "spec.json" ||
           record == "manifest";
}

Fd scratch_file(const fs::path& folder) {
    std::string name = folder / "weft-archive-XXXXXX";
    Fd file(::mkostemp(name.data(), O_CLOEXEC));
    if (!file) throw_errno("cannot write in " + folder.string());
    ::unlink(name.c_str());
    return file;
}

Archive pack(const spec::NodePtr& node, const Prefixes& prefixes, const fs::path& scratch) {
    Archive archive{scratch_file(scratch)};
    Hasher outer;
    Hasher inner;
    Writer gzip(Writer::Kind::gzip, [&](std::string_view bytes) {
        outer.update(bytes);
        archive.file.write_all(bytes);
        archive.size += bytes.size();
    });
    Writer tar(Writer::Kind::tar, [&](std::string_view bytes) {
        inner.update(bytes);
        gzip.write(bytes);
    });
    Packer(node, prefixes, tar).run();
    tar.close();
    gzip.close();
    archive.checksum = hex(outer.finish());
    archive.tar_checksum = hex(inner.finish());
    return archive;
}

}  // namespace weft::cache
