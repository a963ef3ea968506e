#include "doctor/footing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/terminal.hpp"
#include "doctor/survey.hpp"

namespace weft::doctor {
namespace {

constexpr int record_version = 1;
constexpr const char* footing_file = "externals.json";
constexpr const char* declared_file = "declared.json";

void write_record(const fs::path& file, const char* key, nlohmann::ordered_json content) {
    const nlohmann::ordered_json record{{"version", record_version}, {key, std::move(content)}};
    write_file(file, record.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n',
               Durable::yes);
}

template <class Content>
Content read_record(const fs::path& file, const auto& decode) {
    int version = 0;
    try {
        const auto text = read_file_if_exists(file);  // in a shared store, it may be closed to us
        if (!text) return {};
        const auto record = nlohmann::json::parse(*text);
        version = record.at("version");
        if (version <= record_version) return decode(record);
    } catch (const std::exception& error) {
        warn(fmt::format("{} is damaged or unreadable: {}", file.string(), error.what()));
        return {};
    }
    throw NewerFormat(file, version, record_version);
}

std::vector<std::string> compiler_programs(const spec::External& external) {
    std::vector<std::string> programs;
    const auto attributes = nlohmann::json::parse(external.extra_attributes, nullptr, false);
    if (!attributes.contains("compilers")) return programs;
    for (const auto& program : attributes["compilers"]) {
        if (program.is_string()) programs.push_back(program);
    }
    return programs;
}

Footing footing_of(const Subject& subject, const store::Store& store, const LinkageRules& rules) {
    Footing footing;
    std::set<std::string> paths;
    std::set<std::string> linked;  // the externals' hashes
    const auto use = [&](const spec::Node& external, const fs::path& path, bool to_run) {
        if (!paths.insert(path).second) return;
        if (Fingerprint now = Fingerprint::of(path); !now.identity.empty())
            footing.push_back({external.hash, to_run, path, std::move(now)});
    };

    const Survey own = survey({subject}, rules);
    if (!own[0].binaries.empty()) {
        const Owners owners(subject.node, store, rules);
        for (const Binary& binary : own[0].binaries) {
            for (const Load& load : binary.trace.loads) {
                if (load.path.empty() || !binary.needs_directly(load) ||
                    rules.drivers.match(load.name)) {
                    continue;
                }
                if (const auto owner = owners.of(load); owner && owner->external) {
                    use(*owner, load.path, true);
                    linked.insert(owner->hash);
                }
            }
        }
    }
    for (const spec::Dependency& edge : subject.node->dependencies) {
        const spec::Node& below = *edge.node;
        if (!below.external || below.external->prefix.empty()) continue;
        // What is not linked to may be opened while running, which libc never is.
        if ((edge.types & spec::dep::link) != 0 && !linked.contains(below.hash) &&
            std::ranges::count(edge.virtuals, "libc") == 0) {
            for (const fs::path& file : rules.files_of(below)) {
                const auto elf = Elf::read(file);
                if (elf && file.filename() == elf->soname && !rules.drivers.match(elf->soname))
                    use(below, file, true);
            }
        }
        if ((edge.types & spec::dep::run) != 0)
            use(below, store.prefix(below) / "bin" / below.name, true);
    }
    for (const spec::NodePtr& compiler : compilers_of(*subject.node)) {
        if (!compiler->external) continue;
        for (const std::string& program : compiler_programs(*compiler->external))
            use(*compiler, program, false);
    }
    return footing;
}

}  // namespace

Fingerprint Fingerprint::of(const fs::path& file) {
    std::error_code absent;
    return {fs::canonical(file, absent).filename(), identity_of(file)};
}

void record_footing(const Subject& subject, const store::Store& store, const LinkageRules& rules) {
    nlohmann::ordered_json files;
    for (const UsedFile& file : footing_of(subject, store, rules)) {
        files.push_back({{"external", file.external},
                         {"to_run", file.to_run},
                         {"path", file.path},
                         {"target", file.fingerprint.target},
                         {"identity", file.fingerprint.identity}});
    }
    if (!files.empty()) write_record(subject.metadata / footing_file, "files", std::move(files));
}

Footing read_footing(const fs::path& metadata) {
    return read_record<Footing>(metadata / footing_file, [](const nlohmann::json& record) {
        Footing footing;
        for (const auto& file : record.at("files")) {
            footing.push_back({file.at("external"),
                               file.at("to_run"),
                               file.at("path"),
                               {file.at("target"), file.at("identity")}});
        }
        return footing;
    });
}

void record_declared(const fs::path& metadata, const spec::Spec& declared) {
    const auto known = read_declared(metadata);
    if (known && known->str() == declared.str()) return;
    try {
        write_record(metadata / declared_file, "spec", declared.str());
    } catch (const Error& error) {  // in a shared store, the folder may be another user's
        warn(error.what());
    }
}

std::optional<spec::Spec> read_declared(const fs::path& metadata) {
    return read_record<std::optional<spec::Spec>>(
        metadata / declared_file, [](const nlohmann::json& record) {
            return spec::Spec::parse(record.at("spec").get<std::string>());
        });
}

}  // namespace weft::doctor
