#include "recipe/quote.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/file.hpp"
#include "base/text.hpp"

namespace weft::recipe {

std::string quoted_line(const Origin& where) {
    if (where.line < 1 || ::access(where.file.c_str(), R_OK) != 0) return {};
    const std::string text = read_file(where.file);
    const auto lines = split_lines(text);
    const auto index = static_cast<std::size_t>(where.line - 1);
    if (index >= lines.size()) return {};
    return fmt::format("\n    {} | {}", where.line, trim(lines[index]));
}

}  // namespace weft::recipe
