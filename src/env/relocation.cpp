#include "env/relocation.hpp"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"

namespace weft::env {
namespace {

// In a store without hashes, lib-1.0 starts the name of lib-1.0.1.
bool ends_name(std::string_view text, std::size_t length) {
    if (length >= text.size()) return length == text.size();
    const auto next = static_cast<unsigned char>(text[length]);
    return std::isalnum(next) == 0 && next != '.' && next != '-' && next != '_' && next != '+';
}

void replace_content(const fs::path& file, std::string_view content) {
    const auto mode = fs::status(file).permissions();
    write_file(file, content);
    fs::permissions(file, mode);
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
        if (places_.empty()) common_ = prefix;
        common_.erase(std::ranges::mismatch(common_, prefix).in1, common_.end());
        lengths_.insert(prefix.size());
        places_[prefix] = member.place_in(root);
    }
}

std::string Relocation::of(std::string_view text) const {
    return replaced(text, [](const std::string&, const std::string& place) { return place; });
}

std::string Relocation::in_place(std::string_view bytes) const {
    return replaced(bytes, [](const std::string& prefix, const std::string& place) {
        if (place.size() > prefix.size()) return prefix;
        return std::string(prefix.size() - place.size(), '/') + place;
    });
}

bool Relocation::move_program(const fs::path& file) const {
    const MappedFile content(file);
    if (!content.bytes().starts_with(ELFMAG)) return true;
    const std::string bytes = in_place(content.bytes());
    if (bytes != content.bytes()) replace_content(file, bytes);
    return of(bytes) == bytes;
}

std::string Relocation::replaced(std::string_view text, const Replacement& replacement) const {
    std::string result;
    for (std::size_t at = 0; !places_.empty() && (at = text.find(common_)) != text.npos;) {
        result += text.substr(0, at);
        text.remove_prefix(at);
        auto place = places_.end();
        for (const std::size_t length : lengths_) {
            if (ends_name(text, length) && place == places_.end())
                place = places_.find(text.substr(0, length));
        }
        if (place != places_.end()) {
            result += replacement(place->first, place->second);
            text.remove_prefix(place->first.size());
        } else {
            result += text.front();
            text.remove_prefix(1);
        }
    }
    return result += text;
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
