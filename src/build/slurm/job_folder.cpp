#include "build/slurm/job_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "spec/json.hpp"

namespace weft::build {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stop, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, message, hint, excerpt, log)

namespace slurm {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order::Item, hash, is_explicit, replaces, is_tested, stop)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, items, store, mirror, jobs, dirty, sandbox, keep_stage,
                                   keep_prefix, restage, require_checksum, allow_missing)

namespace {

using nlohmann::json;

constexpr int order_version = 1;

// A message may quote a log, in any encoding.
std::string one_line(const json& document) {
    return document.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
}

}  // namespace

void JobFolder::write(const Order& order, const std::vector<spec::NodePtr>& nodes) const {
    write_file(journal(), "");  // or a follower's host would remember that it is missing
    write_file(path / "specs.json", spec::to_json(nodes) + '\n');
    json document = order;
    document["version"] = order_version;
    write_file(path / "order.json", one_line(document));
}

std::optional<Order> JobFolder::read_order() const {
    const fs::path file = path / "order.json";
    try {
        const auto document = json::parse(read_file_if_exists(file).value_or(""));
        if (const int version = document.at("version"); version > order_version)
            throw NewerFormat(file, version, order_version, "submitted this job");
        return document.get<Order>();
    } catch (const json::exception&) {
        return {};
    }
}

std::vector<spec::NodePtr> JobFolder::read_nodes(const Order& order) const {
    const fs::path file = path / "specs.json";
    auto nodes = spec::postorder(spec::roots_from_json(read_file(file), file));
    std::erase_if(nodes, [&](const spec::NodePtr& node) {
        return std::ranges::count(order.items, node->hash, &Order::Item::hash) == 0;
    });
    if (nodes.empty() || nodes.size() != order.items.size())
        throw Error(file.string() + " does not match its order");
    return nodes;
}

fs::path JobFolder::log(const spec::Node& node) const {
    return path / fmt::format("{}-{}.log", node.name, node.hash.substr(0, 7));
}

std::string journal_line(const Entry& entry) {
    const News& news = entry.news;
    json line{{"hash", entry.hash},        {"phases", news.phases}, {"notes", news.notes},
              {"warnings", news.warnings}, {"done", news.done},     {"stopped", news.stopped}};
    if (news.failure) line["failure"] = *news.failure;
    return one_line(line);
}

std::vector<Entry> entries_in(std::string_view lines) {
    std::vector<Entry> entries;
    for (const auto text : split_lines(lines)) {
        try {
            const auto line = json::parse(text);
            Entry entry{line.at("hash")};
            line.at("phases").get_to(entry.news.phases);
            line.at("notes").get_to(entry.news.notes);
            line.at("warnings").get_to(entry.news.warnings);
            line.at("done").get_to(entry.news.done);
            line.at("stopped").get_to(entry.news.stopped);
            if (line.contains("failure")) entry.news.failure = line["failure"].get<Failure>();
            entries.push_back(std::move(entry));
        } catch (const json::exception&) {  // NOLINT(bugprone-empty-catch): a node died writing it
        }
    }
    return entries;
}

}  // namespace slurm
}  // namespace weft::build
