// Where weft's own parts are. All is relative to the running executable, so a build folder and an
// installed tree work alike and either can be moved.
#pragma once

#include <filesystem>

namespace weft {

struct Layout {
    std::filesystem::path root;  // holds bin/, lib/, libexec/ and share/

    // The nearest folder above the running executable that has share/weft or libexec/weft.
    [[nodiscard]] static Layout of_this_program();

    [[nodiscard]] std::filesystem::path weft() const { return root / "bin/weft"; }
    [[nodiscard]] std::filesystem::path source_program() const {
        return root / "libexec/weft/weft-source";
    }
    [[nodiscard]] std::filesystem::path cache_program() const {
        return root / "libexec/weft/weft-cache";
    }
    [[nodiscard]] std::filesystem::path compiler_wrapper() const {
        return root / "libexec/weft/weft-cc";
    }
    // Only a build from conda-forge has it: a link to the environment's Python.
    [[nodiscard]] std::filesystem::path own_python() const {
        return root / "libexec/weft/python/python3";
    }
    [[nodiscard]] std::filesystem::path capi() const { return root / "lib/weft/libweft-capi.so"; }
    [[nodiscard]] std::filesystem::path share() const { return root / "share/weft"; }
    [[nodiscard]] std::filesystem::path python() const { return share() / "python"; }
    [[nodiscard]] std::filesystem::path worker() const { return python() / "weft_worker"; }
    [[nodiscard]] std::filesystem::path sbang_script() const {
        return python() / "spack/hooks/sbang.sh";
    }
    [[nodiscard]] std::filesystem::path recipes() const { return share() / "recipes"; }
};

}  // namespace weft
