#include "source/extension.hpp"

#include <algorithm>
#include <array>

namespace weft::source {
namespace {

constexpr std::array<std::string_view, 6> compressions{"gz", "bz2", "xz", "zst", "Z", "z"};
constexpr std::array<std::string_view, 7> containers{"tar", "tgz", "tbz", "tbz2",
                                                     "txz", "zip", "whl"};

bool is_one_of(const auto& known, std::string_view extension) {
    return std::find(known.begin(), known.end(), extension) != known.end();
}

}  // namespace

bool is_compression(std::string_view extension) {
    return is_one_of(compressions, extension);
}

std::string known_extension(const std::filesystem::path& name) {
    std::string last = name.has_extension() ? name.extension().string().substr(1) : "";
    if (is_compression(last)) return name.stem().extension() == ".tar" ? "tar." + last : last;
    return is_one_of(containers, last) ? last : "";
}

}  // namespace weft::source
