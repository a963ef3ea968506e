// The user's text editor.
#pragma once

#include <filesystem>

namespace weft::cli {

// Opens `file` in $SPACK_EDITOR, $VISUAL, $EDITOR or else a usual editor, and waits for it to end.
// Throws an Error if there is none, or if it fails.
void edit_file(const std::filesystem::path& file);

}  // namespace weft::cli
