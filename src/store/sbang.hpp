// ROOT/bin/sbang runs the scripts whose first line is too long for the kernel.
#pragma once

#include "base/file.hpp"

namespace weft::store {

inline fs::path sbang_in(const fs::path& root) {
    return root / "bin/sbang";
}

// Copies weft's `script` there, unless the store has one.
inline void provide_sbang(const fs::path& sbang, const fs::path& script) {
    if (fs::exists(sbang)) return;
    AtomicFile copy(sbang, 0777);
    copy.write(read_file(script));
    copy.commit(Durable::yes);
}

}  // namespace weft::store
