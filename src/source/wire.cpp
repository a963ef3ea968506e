#include "source/wire.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace weft::source {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Source, name, package, urls, checksum, extension,
                                                expand, strip, manual, origin, git, commit, tag,
                                                branch, submodules, submodules_delete, sparse_paths,
                                                history, destination, link_folder)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Suites, names, components, url, folder)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Places, cache, mirrors, distribution, suites,
                                                offline)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Job, sources, places, require_checksum,
                                                timeout_seconds, purpose, mirror)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Downloading, name, done, total)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unpacking, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Warning, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fetched, name, from, commit, was_there)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, message, hint, unavailable, places)

namespace {

using nlohmann::json;

constexpr int version = 1;
constexpr std::array<const char*, std::variant_size_v<Event>> event_names{
    "downloading", "unpacking", "warning", "fetched", "failure"};

template <std::size_t Index = 0>
std::optional<Event> event_from(const json& document) {
    if constexpr (Index == event_names.size()) {
        return {};
    } else {
        if (document.at("event") != event_names[Index]) return event_from<Index + 1>(document);
        return document.get<std::variant_alternative_t<Index, Event>>();
    }
}

}  // namespace

std::string encode(const Job& job) {
    json document = job;
    document["version"] = version;
    try {
        return document.dump();
    } catch (const json::type_error&) {
        throw Error("cannot fetch sources: a path or URL is not valid UTF-8");
    }
}

Job decode_job(std::string_view text) {
    try {
        const json document = json::parse(text);
        if (document.at("version") != version) {
            throw Error("weft and weft-source are of different versions", "install weft again");
        }
        return document.get<Job>();
    } catch (const json::exception& error) {
        throw Error(std::string("cannot read the job: ") + error.what());
    }
}

std::string encode(const Event& event) {
    json document = std::visit([](const auto& content) { return json(content); }, event);
    document["event"] = event_names.at(event.index());
    // A message may quote a name from an archive, in any encoding.
    return document.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
}

std::optional<Event> decode_event(std::string_view line) {
    try {
        return event_from(json::parse(line));
    } catch (const json::exception&) {
        return {};
    }
}

}  // namespace weft::source
