#include "base/memo.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"

namespace weft {
namespace {

std::string seal_of(std::string_view text, std::string_view edition) {
    return fmt::format("{} {}", edition, hex(sha256(text)));
}

}  // namespace

std::optional<std::string> read_memo(const fs::path& file, std::string_view edition) {
    try {
        const std::string stored = read_file_if_exists(file).value_or("");
        const auto parts = split_once(stored, '\n');
        if (!parts || parts->first != seal_of(parts->second, edition)) return {};
        return std::string(parts->second);
    } catch (const Error&) {
        return {};
    }
}

void write_memo(const fs::path& file, std::string_view text, std::string_view edition) {
    try {
        write_file(file, fmt::format("{}\n{}", seal_of(text, edition), text));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is made again next time
    }
}

}  // namespace weft
