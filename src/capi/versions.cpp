#include <nlohmann/json.hpp>

#include "base/digest.hpp"
#include "calls.hpp"
#include "capi.h"
#include "spec/version.hpp"

using nlohmann::json;
using weft::capi::text_call;
using weft::capi::truth_call;
using weft::spec::Version;
using weft::spec::VersionSet;

namespace {

json text_or_null(const std::optional<Version>& version) {
    return version ? json(version->str()) : json();
}

}  // namespace

const char* weft_version_key(const char* version) {
    return text_call([&] { return weft::hex(Version::parse(version).key()); });
}

const char* weft_version_describe(const char* version) {
    return text_call([&] {
        const auto parsed = Version::parse(version);
        return json{{"components", parsed.components()},
                    {"develop", parsed.is_develop()},
                    {"prerelease", parsed.is_prerelease()},
                    {"ref", parsed.git_ref()},
                    {"stands_for", text_or_null(parsed.stands_for())}}
            .dump();
    });
}

const char* weft_versions_describe(const char* set) {
    return text_call([&] {
        const auto parsed = VersionSet::parse(set);
        auto parts = json::array();
        for (const auto& part : parsed.parts()) {
            parts.push_back({{"text", part.str()}, {"exact", text_or_null(part.exact())}});
        }
        return json{
            {"text", parsed.str()}, {"parts", parts}, {"single", text_or_null(parsed.single())}}
            .dump();
    });
}

const char* weft_versions_intersection(const char* a, const char* b) {
    return text_call([&] { return VersionSet::parse(a).intersection(VersionSet::parse(b)).str(); });
}

int weft_versions_satisfy(const char* a, const char* b) {
    return truth_call([&] { return VersionSet::parse(a).satisfies(VersionSet::parse(b)); });
}
