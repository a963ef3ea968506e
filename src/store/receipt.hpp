// The files in a metadata folder that make a prefix an install: spec.json, and the receipt,
// install.json, which is written last and removed first.
#pragma once

#include <filesystem>
#include <optional>

#include "store/access.hpp"
#include "store/store.hpp"

namespace weft::store {

std::filesystem::path receipt_file(const std::filesystem::path& metadata);
bool has_receipt(const std::filesystem::path& metadata);
void write_spec(const std::filesystem::path& metadata, const spec::NodePtr& node);
void write_receipt(const std::filesystem::path& metadata, const Install& install,
                   const std::optional<Access>& access);
void remove_receipt(const std::filesystem::path& metadata);
// For whoever would delete on the answer: it is fresh, and an Error if the file system cannot tell.
[[nodiscard]] bool lacks_receipt(const std::filesystem::path& metadata);

// Nothing if there is no receipt. Both throw an Error for a newer format.

// A damaged receipt still marks an install: an implicit one, of unknown age.
std::optional<Install> read_receipt(const std::filesystem::path& metadata, spec::NodePtr node);
// Reads spec.json as well. If that is damaged, warns and gives nothing.
std::optional<Install> read_install(const std::filesystem::path& metadata);

}  // namespace weft::store
