#include "env/relocation.hpp"

#include <elf.h>
#include <fmt/core.h>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"

namespace weft::env {
namespace {

void replace_content(const fs::path& file, std::string_view content) {
    write_file(file, content, fs::status(file).permissions());
}

}  // namespace

void edit_if_text(const fs::path& file, const std::function<std::string(std::string_view)>& edit) {
    const MappedFile content(file);
    if (content.bytes().find('\0') != std::string_view::npos) return;
    const std::string text = edit(content.bytes());
    if (text != content.bytes()) replace_content(file, text);
}

Relocation::Relocation(const std::vector<Member>& members, const fs::path& root) : root_(root) {
    for (const Member& member : members) {
        const std::string& prefix = member.prefix.native();
        const std::string place = member.place_in(root);
        places_.add(prefix, place);
        padded_places_.add(prefix, place.size() > prefix.size()
                                       ? prefix
                                       : std::string(prefix.size() - place.size(), '/') + place);
    }
}

bool Relocation::move_program(const fs::path& file) const {
    const MappedFile content(file);
    if (!content.bytes().starts_with(ELFMAG)) return true;
    const std::string bytes = in_place(content.bytes());
    if (bytes != content.bytes()) replace_content(file, bytes);
    return of(bytes) == bytes;
}

void Relocation::rewrite(const fs::path& folder) const {
    const std::vector<fs::directory_entry> entries(fs::recursive_directory_iterator(folder), {});
    std::size_t unmoved = 0;
    for (const auto& entry : entries) {
        const fs::path& file = entry.path();
        if (entry.is_symlink()) {
            const fs::path old = fs::read_symlink(file);
            const fs::path target = of(old.native());
            if (target == old) continue;
            // A link to a link may be one to itself, where two members have the same name for it.
            const fs::path inside = folder / target.lexically_relative(root_);
            if (!fs::exists(inside) || fs::is_symlink(inside)) continue;
            fs::remove(file);
            fs::create_symlink(inside.lexically_relative(file.parent_path()), file);
        } else if (entry.is_regular_file()) {
            edit_if_text(file, [this](std::string_view text) { return of(text); });
            if (!move_program(file)) ++unmoved;
        }
    }
    if (unmoved == 0) return;
    warn(
        fmt::format("the copy {} still needs the store: its path is too long for {}; choose a "
                    "shorter root, or install with config:install_tree:padded_length",
                    root_.native(), plural(unmoved, "binary file")));
}

}  // namespace weft::env
