#include "env/relocation.hpp"

#include <algorithm>
#include <cctype>

#include "base/file.hpp"

namespace weft::env {
namespace {

// In a store without hashes, lib-1.0 starts the name of lib-1.0.1.
bool ends_name(std::string_view text, std::size_t length) {
    if (length >= text.size()) return length == text.size();
    const auto next = static_cast<unsigned char>(text[length]);
    return std::isalnum(next) == 0 && next != '.' && next != '-' && next != '_' && next != '+';
}

}  // namespace

void edit_if_text(const fs::path& file, const std::function<std::string(std::string_view)>& edit) {
    const MappedFile content(file);
    if (content.bytes().find('\0') != std::string_view::npos) return;
    const std::string text = edit(content.bytes());
    if (text == content.bytes()) return;
    const auto mode = fs::status(file).permissions();
    write_file(file, text);
    fs::permissions(file, mode);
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
            result += place->second;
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
        }
    }
}

}  // namespace weft::env
