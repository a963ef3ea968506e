#include "config/ccache.hpp"

#include "base/process.hpp"
#include "config/section.hpp"

namespace weft::config {

std::filesystem::path find_ccache(const Scopes& scopes) {
    const Section section(scopes, "config");
    const Value* wanted = section.root().find("ccache");
    if (wanted == nullptr || !wanted->boolean()) return {};
    if (const auto program = which("ccache")) return std::filesystem::absolute(*program);
    throw wanted->error("'ccache' is true, but there is no ccache in PATH",
                        "put it in PATH, or run `weft config add config:ccache:false`");
}

}  // namespace weft::config
