#include "base/file.hpp"
#include "cli/context.hpp"
#include "config/scopes.hpp"
#include "env/environment.hpp"

namespace weft::cli {

const env::Environment* Context::environment() {
    if (options_.environment.empty()) return nullptr;
    return &once(environment_, [&] {
        const std::string& name = options_.environment;
        const fs::path named = config::Home::from_environment().data / "environments" / name;
        const bool is_named = name.find('/') == std::string::npos && fs::is_directory(named);
        return env::Environment::open(name, is_named ? named : fs::path(name));
    });
}

const env::Environment& Context::required_environment() {
    if (const env::Environment* active = environment()) return *active;
    throw Error("this command needs an environment",
                "name one with `weft -e NAME`, or activate one with `weft env activate NAME`");
}

}  // namespace weft::cli
