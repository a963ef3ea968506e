#include "calls.hpp"

#include "base/error.hpp"
#include "capi.h"

namespace weft::capi {
namespace {

thread_local std::string last_result;
thread_local std::string last_error;

void remember(const std::exception& failure) {
    last_error = failure.what();
    const auto* error = dynamic_cast<const Error*>(&failure);
    if (error != nullptr && !error->hint().empty()) last_error += "\nhint: " + error->hint();
}

}  // namespace

const char* text_call(const std::function<std::string()>& body) noexcept {
    try {
        last_result = body();
        return last_result.c_str();
    } catch (const std::exception& failure) {
        remember(failure);
        return nullptr;
    }
}

int truth_call(const std::function<bool()>& body) noexcept {
    try {
        return body() ? 1 : 0;
    } catch (const std::exception& failure) {
        remember(failure);
        return -1;
    }
}

}  // namespace weft::capi

const char* weft_error() {
    return weft::capi::last_error.c_str();
}
