#include "cache/program/indexing.hpp"

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cache/program/gzip.hpp"
#include "spec/database.hpp"
#include "spec/json_graph.hpp"
#include "store/index.hpp"

namespace weft::cache {
namespace {

constexpr const char* database_version = "8";
constexpr int most_rounds = 20;

std::string index_text(const Blob& blob, Link& link) {
    return gunzipped(link.read(blob, most_of_an_index), most_of_an_index);
}

// Nodes stay as their writer made them, since Spack's have fields that weft has no use for.
class IndexWriter {
public:
    IndexWriter(WritableCache& cache, const Warn& warn) : cache_(cache), warn_(warn) {}

    // It spares reading each package's spec again. One that is damaged is simply replaced.
    void learn_from_old_index(Link& link) {
        try {
            const auto blob = cache_.index();
            if (!blob) return;
            Json old = std::move(spec::parse_json(index_text(*blob, link)).at("database"));
            if (old.at("version") != database_version) return;
            for (auto& [hash, record] : old.at("installs").get_ref<Json::object_t&>())
                nodes_[hash] = std::move(record.at("spec"));
        } catch (const std::exception&) {
            nodes_.clear();
        }
    }

    std::size_t write(const std::set<std::string>& entries) {
        std::vector<std::string> unknown;
        std::ranges::copy_if(entries, std::back_inserter(unknown), [&](const std::string& entry) {
            return !nodes_.contains(hash_in(entry));
        });
        in_parallel(unknown.size(), most_transfers, [&](std::size_t i) { learn(unknown[i]); });

        Json installs = Json::object();
        std::vector<std::string> pending;
        const auto list = [&](const std::string& hash) -> Json& {
            if (installs.contains(hash)) return installs[hash];
            pending.push_back(hash);
            return installs[hash] = {
                       {"spec", nodes_.at(hash)}, {"ref_count", 0}, {"in_buildcache", false}};
        };
        std::size_t count = 0;
        for (const std::string& entry : entries) {
            if (!nodes_.contains(hash_in(entry))) continue;
            list(hash_in(entry))["in_buildcache"] = true;
            ++count;
        }
        while (!pending.empty()) {
            const Json& node = nodes_.at(pending.back());
            pending.pop_back();
            for (const std::string& hash : references_of(node)) {
                if (!nodes_.contains(hash)) continue;
                Json& references = list(hash)["ref_count"];
                references = references.get<int>() + 1;
            }
        }
        cache_.put_index(
            Json{{"database", {{"version", database_version}, {"installs", std::move(installs)}}}}
                .dump());
        return count;
    }

private:
    static std::vector<std::string> references_of(const Json& node) {
        std::vector<std::string> hashes;
        for (const Json& edge : node.value("dependencies", Json::array()))
            hashes.push_back(edge.at("hash"));
        if (node.contains("build_spec")) hashes.push_back(node["build_spec"].at("hash"));
        return hashes;
    }

    void learn(const std::string& entry) {
        Json nodes;
        try {
            Json document = cache_.spec_of(entry);
            nodes = std::move(document.at("spec").at("nodes"));
            const int version = document["spec"].at("_meta").at("version");
            if (version < 5) {
                for (Json& node : nodes) spec::upgrade_node(node, version);
            }
            spec::nodes_from_json(nodes);  // a spec that makes no sense would spoil the whole
        } catch (const std::exception& error) {
            return warn_(fmt::format("the index leaves out {}: {}", entry, error.what()));
        }
        const std::scoped_lock lock(mutex_);
        for (Json& node : nodes)
            nodes_.try_emplace(node["hash"].get<std::string>(), std::move(node));
    }

    WritableCache& cache_;
    const Warn& warn_;
    std::mutex mutex_;
    std::map<std::string, Json> nodes_;  // by hash
};

}  // namespace

std::size_t rewrite_index(WritableCache& cache, Link& link, const Warn& warn) {
    IndexWriter writer(cache, warn);
    writer.learn_from_old_index(link);
    auto entries = cache.entries();
    for (int round = 1;; ++round) {
        const std::size_t count = writer.write(entries);
        if (std::exchange(entries, cache.entries()) == entries) return count;
        if (round < most_rounds) continue;
        warn("others keep pushing to this cache, so its index may lack their latest packages");
        return count;
    }
}

void copy_indexes(std::span<const Blob> indexes, Link& link, const fs::path& file,
                  const Warn& warn) {
    std::vector<store::Index::Record> records;
    for (const Blob& blob : indexes) {
        auto database = spec::read_database(index_text(blob, link), blob.path);
        for (auto& record : database.records) {
            if (record.in_buildcache)
                records.push_back({{std::move(record.node)}, store::Index::State::installed});
        }
        if (database.left_out.empty()) continue;
        warn(fmt::format("leaving out {} of the mirror {}: {}",
                         plural(database.left_out.size(), "package"), link.remote().name,
                         database.left_out.front()));
    }
    auto index = store::Index::in_memory();
    index.fill([&] { return std::move(records); });
    write_file(file, index.image(), Durable::yes);
}

}  // namespace weft::cache
