#include "env/relocation.hpp"

#include <algorithm>

#include "base/file.hpp"

namespace weft::env {

Relocation::Relocation(const std::vector<Member>& members, const fs::path& root) : root_(root) {
    for (const Member& member : members) {
        const std::string& prefix = member.prefix.native();
        if (places_.empty()) common_ = prefix;
        common_.erase(std::ranges::mismatch(common_, prefix).in1, common_.end());
        longest_ = std::max(longest_, prefix.size());
        places_[prefix] = member.folder.empty() ? root : root / member.folder;
    }
}

std::string Relocation::of(std::string_view text) const {
    std::string result;
    for (std::size_t at = 0; !places_.empty() && (at = text.find(common_)) != text.npos;) {
        result += text.substr(0, at);
        text.remove_prefix(at);
        // No prefix lies within another, so only the last that sorts before the text can start it.
        auto place = places_.upper_bound(text.substr(0, longest_));
        if (place != places_.begin() && text.starts_with((--place)->first)) {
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
            const MappedFile content(file);
            if (content.bytes().find('\0') != std::string_view::npos) continue;
            const std::string text = of(content.bytes());
            if (text == content.bytes()) continue;
            const auto mode = entry.status().permissions();
            write_file(file, text);
            fs::permissions(file, mode);
        }
    }
}

}  // namespace weft::env
