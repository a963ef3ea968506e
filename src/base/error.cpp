#include "base/error.hpp"

#include <utility>

namespace weft {

std::string Origin::str() const {
    return line > 0 ? file + ":" + std::to_string(line) : file;
}

Error::Error(const std::string& message, std::string hint)
    : std::runtime_error(message), hint_(std::move(hint)) {}

Error::Error(const Origin& where, const std::string& message, std::string hint)
    : Error(where.str() + ": " + message, std::move(hint)) {}

NewerFormat::NewerFormat(const std::string& what, long long found, int known,
                         const std::string& deed)
    : Error(what + " has format " + std::to_string(found) + ", and this weft reads only " +
                std::to_string(known),
            "a newer weft " + deed + ": use that one") {}

}  // namespace weft
