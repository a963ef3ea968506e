// An Error as a value, to cross from weft-cache to weft.
#pragma once

#include <string>

#include "base/error.hpp"

namespace weft::cache {

struct Complaint {
    std::string message;
    std::string hint;

    static Complaint of(const std::exception& error);
    [[nodiscard]] Error error() const { return Error(message, hint); }
};

}  // namespace weft::cache
