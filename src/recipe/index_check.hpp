// Whether a section of the index may be read with no further care.
//
// A checksum shows only that the bytes are those that were written. These show that each offset
// stays in the section, and each position in its list, whoever wrote them.
#pragma once

#include <string_view>

#include "index_generated.h"

namespace weft::recipe {

[[nodiscard]] bool is_consistent(const fb::Recipe& recipe);
[[nodiscard]] bool is_consistent(const fb::Inputs& inputs);
// The ledger's positions are in other sections, so its reader checks them.
[[nodiscard]] bool is_consistent(const auto& /*root*/) {
    return true;
}

// Null unless `section` is a sound `Root`.
template <class Root>
[[nodiscard]] const Root* root_in(std::string_view section) {
    constexpr flatbuffers::uoffset_t most_depth = 8;
    if (section.empty() || section.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) return nullptr;
    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(section.data()),
                                   section.size(), most_depth, section.size());
    if (!verifier.VerifyBuffer<Root>(nullptr)) return nullptr;
    const auto* root = flatbuffers::GetRoot<Root>(section.data());
    return is_consistent(*root) ? root : nullptr;
}

}  // namespace weft::recipe
