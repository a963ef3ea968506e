#include "env/environment.hpp"

#include <fmt/core.h>

#include "base/file.hpp"
#include "config/section.hpp"
#include "config/yaml.hpp"
#include "env/manifest.hpp"

namespace weft::env {

Environment Environment::open(std::string name, const fs::path& folder) {
    Environment environment{std::move(name), normal_path(fs::absolute(folder))};
    const fs::path file = environment.manifest_file();
    const auto text = read_file_if_exists(file);
    if (!text) {
        throw Error(fmt::format("there is no environment '{}'", environment.name),
                    "`weft env list` names them; one in a folder needs a spack.yaml");
    }
    environment.manifest = config::section_of(config::parse_yaml(*text, {file, "env"}), "spack");
    check_manifest(environment.manifest);
    return environment;
}

}  // namespace weft::env
