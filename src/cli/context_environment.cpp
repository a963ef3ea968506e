#include "cli/context.hpp"
#include "cli/environments.hpp"

namespace weft::cli {

const env::Environment* Context::environment() {
    if (options_.environment.empty()) return nullptr;
    return &once(environment_, [&] { return find_environment(*this, options_.environment); });
}

const env::Environment& Context::required_environment() {
    if (const env::Environment* active = environment()) return *active;
    throw Error("this command needs an environment",
                "name one with `weft -e NAME`, or activate one with `weft env activate NAME`");
}

}  // namespace weft::cli
