#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "calls.hpp"
#include "capi.h"
#include "host/host.hpp"
#include "spec/target.hpp"
#include "spec/tuning.hpp"

using nlohmann::json;
using weft::capi::text_call;
using weft::capi::truth_call;
using weft::spec::find_target;

const char* weft_host_describe() {
    return text_call([] {
        const auto host = weft::host::Host::detect();
        return json{{"platform", host.platform}, {"os", host.os}, {"target", host.target}}.dump();
    });
}

const char* weft_target_names() {
    return text_call([] {
        std::vector<std::string_view> names;
        for (const auto& target : weft::spec::all_targets()) names.push_back(target.name);
        return weft::join(names, " ");
    });
}

// A target that the table lacks is a generic family of its own, with no features.
const char* weft_target_describe(const char* name) {
    return text_call([&] {
        const auto* known = find_target(name);
        const auto target = known != nullptr ? *known : weft::spec::Target{name, "generic"};
        std::vector<std::string_view> ancestors;
        auto compilers = json::object();
        if (known != nullptr) {
            for (const auto* ancestor : known->ancestors()) ancestors.push_back(ancestor->name);
            for (const auto& tuning : weft::spec::tunings_of(*known)) {
                auto& entries = compilers.emplace(tuning.compiler, json::array()).first.value();
                if (tuning.flags.empty()) continue;
                entries.push_back(
                    {{"versions", std::string(tuning.oldest).append(":").append(tuning.newest)},
                     {"name", tuning.name},
                     {"flags", tuning.flags}});
            }
        }
        return json{{"vendor", target.vendor},
                    {"features", weft::split_words(target.features)},
                    {"parents", weft::split_words(target.parents)},
                    {"generation", target.generation},
                    {"ancestors", ancestors},
                    {"compilers", compilers},
                    {"family", known != nullptr ? known->family().name : target.name},
                    {"generic", known != nullptr ? known->generic().name : target.name}}
            .dump();
    });
}

const char* weft_target_flags(const char* name, const char* compiler, const char* version) {
    return text_call([&] {
        const auto* target = find_target(name);
        return target != nullptr ? target->flags(compiler, weft::spec::Version::parse(version))
                                 : "";
    });
}

int weft_target_has_feature(const char* name, const char* feature) {
    const auto* target = find_target(name);
    return truth_call([&] { return target != nullptr && target->has_feature(feature); });
}
