#include "spec/database.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "spec/json_graph.hpp"
#include "spec/json_node.hpp"
#include "spec/node_table.hpp"

namespace weft::spec {
namespace {

using Json = nlohmann::json;

void require_known_version(const std::string& text) {
    const auto version = Version::parse(text);
    const std::string refusal = "its version is " + text + ", and weft reads 5 to 8";
    if (version > Version::parse("8")) throw Error(refusal, "use a newer weft");
    if (version < Version::parse("5"))
        throw Error(refusal, "run `spack reindex` with Spack 0.14 or later");
}

Error not_records() {
    return Error("its installs are not records by hash");
}

DatabaseRecord fields_of(const Json& record) {
    const auto field = [&](const char* key) { return record.value(key, Json()); };
    const Json path = field("path");
    const Json time = field("installation_time");
    constexpr double far_future = 1e12;
    return {.path = path.is_string() && path != "None" ? path.get<std::string>() : "",
            .time = static_cast<std::int64_t>(
                time.is_number() ? std::clamp(time.get<double>(), 0.0, far_future) : 0),
            .is_installed = field("installed") == true,
            .is_explicit = field("explicit") == true,
            .is_deprecated = field("deprecated_for").is_string(),
            .in_buildcache = field("in_buildcache") == true};
}

class DatabaseReader {
public:
    void parse(std::string_view text) {
        const Json rest = Json::parse(text, [this](int depth, Event event, Json& value) {
            return take(depth, event, value);
        });
        const Json& database = rest.at("database");
        require_known_version(database.at("version"));
        if (!database.at("installs").is_object()) throw not_records();
    }

    void complete(const SpecInPrefix& spec_in) {
        for (const auto& [hash, record] : records_) {
            if (record.path.empty() || !nodes_.lacks_dependency_of(hash)) continue;
            try {
                if (const auto text = spec_in(record.path)) nodes_.add_graph(parse_json(*text));
            } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): `finish` will tell
            }
        }
    }

    Database finish() && {
        Database database;
        for (auto& [hash, record] : records_) {
            try {
                record.node = nodes_.node(hash);
                database.records.push_back(std::move(record));
            } catch (const Error& error) {
                if (record.is_installed || record.in_buildcache)
                    database.left_out.emplace_back(error.what());
            }
        }
        return database;
    }

private:
    using Event = Json::parse_event_t;
    static constexpr int record_depth = 3;  // {"database": {"installs": {HASH: record

    // Of values that are a tree at one time. The library's time grows with their square.
    static constexpr int max_held = 50'000;
    static constexpr std::size_t max_records = 1'000'000;

    [[nodiscard]] bool in_record(int depth) const {
        return depth >= record_depth && keys_[1] == "database" && keys_[2] == "installs";
    }

    // Whether the parser is to keep the value.
    bool take(int depth, Event event, Json& value) {
        if (depth > max_nesting) throw Error("brackets nest more than 64 deep");
        const bool is_new =
            event == Event::value || event == Event::object_start || event == Event::array_start;
        if (is_new && ++(in_record(depth) ? values_in_record_ : other_values_) > max_held)
            throw Error("a part of it has more than 50000 values");
        if (depth > record_depth) return true;
        if (event == Event::key) keys_.at(depth) = value;
        if (keys_[1] != "database") return true;
        // At once, if it comes first: a newer format may go on in any way.
        if (depth == 2 && event == Event::value && keys_[2] == "version")
            require_known_version(value);
        if (!in_record(depth)) return true;
        if (event == Event::value || event == Event::array_start) throw not_records();
        if (event != Event::object_end) return true;
        if (records_.size() == max_records) throw Error("it has more than a million records");
        values_in_record_ = 0;
        nodes_.add(keys_[record_depth], std::move(value["spec"]));
        records_.emplace_back(keys_[record_depth], fields_of(value));
        return false;
    }

    std::array<std::string, record_depth + 1> keys_;  // the latest at each depth
    int values_in_record_ = 0;
    int other_values_ = 0;
    NodeTable nodes_;
    std::vector<std::pair<std::string, DatabaseRecord>> records_;
};

}  // namespace

Database read_database(std::string_view text, const std::string& source,
                       const SpecInPrefix& spec_in) {
    const std::string failure = "cannot read this database of Spack's: ";
    DatabaseReader reader;
    try {
        reader.parse(text);
    } catch (const Json::exception& error) {
        throw Error(Origin{source}, failure + "it is damaged: " + reason(error).substr(0, 200));
    } catch (const Error& error) {
        throw Error(Origin{source}, failure + error.what(), error.hint());
    }
    if (spec_in) reader.complete(spec_in);
    return std::move(reader).finish();
}

const Node* legacy_compiler(const Node& node) {
    for (const Dependency& edge : node.dependencies) {
        const auto& external = edge.node->external;
        if (edge.types == dep::build && external && external->prefix.empty() &&
            external->modules.empty()) {
            return edge.node.get();
        }
    }
    return nullptr;
}

}  // namespace weft::spec
