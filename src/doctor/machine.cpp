#include "doctor/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "config/yaml.hpp"
#include "spec/target.hpp"

namespace weft::doctor {
namespace {

constexpr int machine_version = 1;

std::string text_or_none(const config::Value& map, std::string_view key) {
    const config::Value* value = map.find(key);
    return value == nullptr ? "" : value->text();
}

host::Gpu read_gpu(const config::Value& entry) {
    host::Gpu gpu{entry.required("vendor").text(), text_or_none(entry, "architecture")};
    // It becomes part of a spec.
    if (!std::ranges::all_of(gpu.architecture, [](unsigned char c) { return std::isalnum(c); }))
        throw entry.error(fmt::format("'{}' is no GPU's architecture", gpu.architecture));
    return gpu;
}

}  // namespace

Machine Machine::read(const fs::path& file) {
    // JSON is YAML, whose reader knows where each value stands.
    const config::Value root = config::parse_yaml(read_file(file), {file});
    const config::Value* version =
        root.is(config::Value::Kind::map) ? root.find("version") : nullptr;
    if (version == nullptr) {
        throw Error(fmt::format("{} does not describe a machine", file.string()),
                    "write it there with `weft host --json`");
    }
    if (version->integer(1) > machine_version) {
        throw version->error(fmt::format("this weft reads only format {}", machine_version),
                             "use the newer weft that wrote the file");
    }
    const config::Value& target = root.required("target");
    if (spec::find_target(target.text()) == nullptr)
        throw target.error(fmt::format("unknown target '{}'", target.text()));

    Machine machine{{root.required("platform").text(), root.required("os").text(), target.text()}};
    host::Hardware& hardware = machine.hardware;
    for (const config::Value& entry : root.required("adapters").elements()) {
        hardware.adapters.push_back({entry.required("name").text(), entry.required("kind").text(),
                                     text_or_none(entry, "driver"),
                                     entry.required("active").boolean()});
    }
    for (const config::Value& entry : root.required("gpus").elements())
        hardware.gpus.push_back(read_gpu(entry));
    hardware.modules = root.required("modules").texts();
    hardware.scheduler = text_or_none(root, "scheduler");
    return machine;
}

std::string Machine::json() const {
    using Json = nlohmann::ordered_json;
    const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    Json root{{"version", machine_version},
              {"platform", host.platform},
              {"os", host.os},
              {"target", host.target},
              {"libc", or_null(libc ? libc->name + "@" + libc->version : "")},
              {"compilers", compilers},
              {"adapters", Json::array()},
              {"gpus", Json::array()},
              {"modules", hardware.modules},
              {"scheduler", or_null(hardware.scheduler)}};
    for (const host::Adapter& adapter : hardware.adapters) {
        root["adapters"].push_back({{"name", adapter.name},
                                    {"kind", adapter.kind},
                                    {"driver", or_null(adapter.driver)},
                                    {"active", adapter.active}});
    }
    for (const host::Gpu& gpu : hardware.gpus) {
        root["gpus"].push_back(
            {{"vendor", gpu.vendor}, {"architecture", or_null(gpu.architecture)}});
    }
    return root.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace weft::doctor
