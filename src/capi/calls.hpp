// No exception may cross into C: every function's body runs inside one of these.
#pragma once

#include <functional>
#include <string>

namespace weft::capi {

const char* text_call(const std::function<std::string()>& body) noexcept;
int truth_call(const std::function<bool()>& body) noexcept;

}  // namespace weft::capi
