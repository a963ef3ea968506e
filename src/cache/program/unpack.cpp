#include <fmt/core.h>

#include <set>

#include "base/file.hpp"
#include "cache/program/extract.hpp"
#include "cache/program/package.hpp"
#include "cache/relocate.hpp"
#include "config/yaml.hpp"
#include "store/layout.hpp"
#include "store/manifest.hpp"
#include "store/sbang.hpp"

namespace weft::cache {
namespace {

using config::Value;

// The old prefix as the archive names it, with a slash at its end: the folder of the notes that
// are nearest to the top. Nothing may lie outside it.
std::string top_of(const Extracted& extracted) {
    const std::string ending = fmt::format("/{}", notes_file);
    std::string top;
    for (const auto& [name, first] : extracted.files) {
        if (!name.ends_with(ending)) continue;
        const std::size_t length = name.size() - ending.size() + 1;
        if (top.empty() || length < top.size()) top = name.substr(0, length);
    }
    if (top.empty()) throw Error(fmt::format("its archive has no {}", notes_file));
    for (const auto* entries : {&extracted.files, &extracted.links}) {
        for (const auto& [name, other] : *entries) {
            if (!name.starts_with(top))
                throw Error(fmt::format("its entry {} lies outside its prefix", name));
        }
    }
    return top;
}

PathMap places_in(const Value& notes, const Prefixes& prefixes, const Roots& roots) {
    PathMap places;
    const auto add = [&](const std::string& old, const std::string& now) {
        if (old.size() > 1 && old.starts_with('/')) places.add(old, now);
    };
    const auto add_prefix = [&](const std::string& hash, const std::string& old) {
        if (const auto now = prefixes.find(hash); now != prefixes.end()) add(old, now->second);
    };
    add(notes.required("buildpath").text(), roots.padded);
    if (const Value* sbang = notes.find("sbang_install_path")) add(sbang->text(), roots.sbang);
    if (const Value* before_2023 = notes.find("prefix_to_hash")) {
        for (const Value& entry : before_2023->entries()) add_prefix(entry.text(), entry.key);
    } else {
        for (const Value& entry : notes.required("hash_to_prefix").entries())
            add_prefix(entry.key, entry.text());
    }
    return places;
}

class Unpacker {
public:
    Unpacker(const Fd& archive, const fs::path& prefix, const Prefixes& prefixes)
        : prefix_(prefix),
          draft_(prefix, ".unpacking"),
          extracted_(extract(archive, draft_.path())),
          top_(top_of(extracted_)),
          tree_(draft_.path() / top_),
          notes_(read_notes(tree_ / notes_file)),
          roots_(Roots::of(prefix)),
          places_(places_in(notes_, prefixes, roots_)) {}

    void run(const fs::path& sbang_script) {
        fs::remove(tree_ / notes_file);
        bool needs_sbang = false;
        if (!places_.moves_nothing())
            each_file("relocate_binaries",
                      [&](const fs::path& file) { relocate_binary(file, places_); });
        each_file("relocate_textfiles", [&](const fs::path& file) {
            needs_sbang |= relocate_text(file, places_, roots_.sbang);
        });
        if (needs_sbang) store::provide_sbang(roots_.sbang, sbang_script);
        // weft writes among its own records, and must not be led elsewhere.
        const std::string records = top_ + travelling_records + '/';
        for (const auto& [name, target] : extracted_.links) {
            if (!name.starts_with(records))
                fs::create_symlink(places_.apply(target), draft_.path() / name);
        }
        move_in();
    }

private:
    static Value read_notes(const fs::path& file) {
        if (fs::file_size(file) > most_of_a_spec)
            throw Error(fmt::format("its {} is too large", notes_file));
        return config::parse_yaml(read_file(file), {notes_file});
    }

    // Those that the notes list and the archive held, and each once however many names it has.
    void each_file(const char* key, const auto& relocate) const {
        const Value* list = notes_.find(key);
        if (list == nullptr) return;
        std::set<std::string_view> done;
        for (const Value& name : list->elements()) {
            const auto file = extracted_.files.find(top_ + name.text());
            if (file == extracted_.files.end() || name.text() == notes_file ||
                !done.insert(file->second).second) {
                continue;
            }
            try {
                relocate(draft_.path() / file->first);
            } catch (const Error& error) {
                throw Error(fmt::format("cannot relocate {}: {}", name.text(), error.what()),
                            error.hint());
            }
        }
    }

    // An archive can bring no receipt: only the store says that a package is installed.
    void move_in() const {
        const fs::path metadata = prefix_ / store::own_folder;
        const fs::path records = tree_ / travelling_records;
        make_folders(metadata);
        if (fs::is_directory(fs::symlink_status(records))) {
            move_children(records, metadata, stays_behind);
            remove_tree(records);
        }
        move_children(tree_, prefix_,
                      [](const fs::path& name) { return name == store::own_folder; });
    }

    static void move_children(const fs::path& from, const fs::path& to, const auto& is_left) {
        for (const fs::path& child : std::vector<fs::path>(fs::directory_iterator(from), {})) {
            if (!is_left(child.filename())) fs::rename(child, to / child.filename());
        }
    }

    fs::path prefix_;
    TempDir draft_;
    Extracted extracted_;
    std::string top_;
    fs::path tree_;
    Value notes_;
    Roots roots_;
    PathMap places_;
};

}  // namespace

void unpack(const Fd& archive, const std::string& hash, const Prefixes& prefixes,
            const fs::path& sbang_script) {
    Unpacker(archive, prefixes.at(hash), prefixes).run(sbang_script);
    store::seal(prefixes.at(hash));
}

}  // namespace weft::cache
