#include "env/fields.hpp"

#include <fmt/core.h>

#include <cctype>

#include "base/error.hpp"
#include "base/number.hpp"

namespace weft::env {
namespace {

std::size_t to_number(std::string_view digits, int base) {
    const auto number = parse_number<std::size_t>(digits, base);
    if (!number) throw Error("it is damaged");
    return *number;
}

}  // namespace

void FieldWriter::text(std::string_view field) {
    for (const unsigned char c : field) {
        if (std::isalnum(c) != 0 || c == '/' || c == '.' || c == '-' || c == '_' || c == ':') {
            word_ += static_cast<char>(c);
        } else {
            word_ += fmt::format("%{:02x}", c);
        }
    }
    word_ += ',';
}

void FieldWriter::changes(const std::vector<Change>& changes) {
    number(changes.size());
    for (const Change& change : changes) {
        number(static_cast<std::size_t>(change.kind));
        text(change.name);
        text(change.value);
        text(change.separator);
    }
}

std::string FieldReader::text() {
    const auto end = rest_.find(',');
    if (end == rest_.npos) throw Error("it is cut short");
    std::string field;
    for (std::size_t i = 0; i < end; ++i) {
        if (rest_[i] == '%') {
            field += static_cast<char>(to_number(rest_.substr(i + 1, 2), 16));
            i += 2;
        } else {
            field += rest_[i];
        }
    }
    rest_.remove_prefix(end + 1);
    return field;
}

std::size_t FieldReader::number() {
    return to_number(text(), 10);
}

std::vector<Change> FieldReader::changes() {
    std::vector<Change> changes;
    for (auto left = number(); left > 0; --left) {
        const auto kind = number();
        if (kind > static_cast<std::size_t>(Change::Kind::deprioritize_system_paths)) {
            throw Error("it is damaged");
        }
        changes.push_back({static_cast<Change::Kind>(kind), text(), text(), text()});
    }
    return changes;
}

}  // namespace weft::env
