#include "cli/context/compilers.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "config/solver_settings.hpp"
#include "host/compiler.hpp"

namespace weft::cli {

std::vector<const config::External*> compilers_in(const config::Packages& packages,
                                                  const recipe::Catalog& catalog) {
    const std::vector<std::string_view> names = catalog.tagged("compiler");
    std::vector<const config::External*> compilers;
    for (const auto& [name, package] : packages.named) {
        for (const config::External& external : package.externals) {
            if (std::ranges::find(names, external.spec.name) != names.end()) {
                compilers.push_back(&external);
            }
        }
    }
    return compilers;
}

std::optional<host::Libc> libc_of(const spec::External& compiler,
                                  const std::filesystem::path& misc_cache,
                                  const std::function<Environ()>& variables) {
    if (compiler.extra_attributes.empty()) return std::nullopt;
    const auto programs =
        nlohmann::json::parse(compiler.extra_attributes).value("compilers", nlohmann::json());
    for (const char* language : {"c", "cxx"}) {
        if (!programs.contains(language) || !programs[language].is_string()) continue;
        return host::probe_compiler(programs[language].get<std::string>(), misc_cache / "compilers",
                                    {}, variables)
            .libc;
    }
    return std::nullopt;
}

std::string label_of(const config::External& external) {
    const auto version = external.spec.versions.single();
    return external.spec.name + "@" + (version ? version->str() : external.spec.versions.str());
}

std::vector<std::string> labels_of(const std::vector<config::FoundExternal>& found) {
    std::vector<std::string> labels;
    labels.reserve(found.size());
    for (const auto& each : found) labels.push_back(label_of(config::external_from(each, {})));
    return labels;
}

}  // namespace weft::cli
