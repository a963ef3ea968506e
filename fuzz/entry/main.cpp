// libFuzzer's way in, compiled once for each target.
#include <cstdint>
#include <string_view>

namespace weft::fuzz {
void WEFT_FUZZ_TARGET(std::string_view input);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    weft::fuzz::WEFT_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
    return 0;
}
