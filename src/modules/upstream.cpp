#include "modules/upstream.hpp"

#include "base/file.hpp"
#include "config/yaml.hpp"

namespace weft::modules {

UpstreamModules read_upstream_modules(const std::vector<fs::path>& roots) {
    UpstreamModules modules;
    for (const fs::path& root : roots) {
        const fs::path file = root / "module-index.yaml";
        const auto text = read_file_if_exists(file);
        if (!text) continue;
        const config::Value index = config::parse_yaml(*text, {file});
        for (const config::Value& entry : index.required("module_index").entries()) {
            modules.try_emplace(entry.key, UpstreamModule{entry.required("use_name").text(),
                                                          entry.required("path").text()});
        }
    }
    return modules;
}

}  // namespace weft::modules
