#include "base/layout.hpp"

#include "base/error.hpp"

namespace weft {

Layout Layout::of_this_program() {
    namespace fs = std::filesystem;
    std::error_code code;
    const fs::path program = fs::read_symlink("/proc/self/exe", code);
    if (code) throw Error("cannot read /proc/self/exe: " + code.message(), "mount /proc");
    for (fs::path root = program; root.has_relative_path();) {
        root = root.parent_path();
        if (fs::exists(root / "share/weft", code) || fs::exists(root / "libexec/weft", code)) {
            return {root};
        }
    }
    throw Error("cannot find share/weft in any folder above " + program.string(),
                "link to the executable instead of copying it, or use `cmake --install`");
}

}  // namespace weft
