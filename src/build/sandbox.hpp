// Builds under bubblewrap: every file may be read, and only the stage and the prefix written.
//
// The folders where services keep their sockets are replaced, since a socket can be used even
// through a read-only mount.
#pragma once

#include "base/layout.hpp"
#include "base/process.hpp"
#include "config/sandbox.hpp"
#include "store/store.hpp"

namespace weft::build {

class Sandbox {
public:
    // Throws an Error if this host cannot make one.
    Sandbox(config::Sandbox settings, const Layout& layout, const store::Store& store);

    // The node's prefix and `stage` exist.
    void confine(weft::Command& command, const spec::NodePtr& node,
                 const std::filesystem::path& stage) const;

private:
    [[nodiscard]] std::vector<std::string> opening() const;

    config::Sandbox settings_;
    const store::Store& store_;
};

}  // namespace weft::build
