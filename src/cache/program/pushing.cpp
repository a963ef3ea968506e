#include "cache/program/pushing.hpp"

#include <fmt/core.h>

#include <atomic>
#include <future>
#include "base/file.hpp"
#include "base/parallel.hpp"
#include "base/terminal.hpp"
#include "cache/program/package.hpp"
#include "spec/json.hpp"

namespace weft::cache {
namespace {

class Pusher {
public:
    Pusher(WritableCache& cache, const Json& request,
           const std::function<void(const std::string&)>& note)
        : cache_(cache), request_(request), note_(note), prefixes_(request.at("prefixes")) {
        std::map<std::string, spec::NodePtr> by_hash;
        for (auto& node :
             spec::postorder(spec::roots_from_json(request.at("graph").get<std::string>())))
            by_hash[node->hash] = node;
        for (const std::string hash : request.at("hashes")) {
            nodes_.push_back(by_hash.at(hash));
            ends_[hash] = turns_.emplace_back().get_future();
        }
    }

    Json run() {
        in_parallel(nodes_.size(), request_.at("jobs"), [this](std::size_t i) {
            attempt(nodes_[i]);
            turns_[i].set_value();
        });
        return {{"added", added_.load()}, {"skipped", skipped_.load()}, {"failures", failures_}};
    }

private:
    void attempt(const spec::NodePtr& node) {
        const auto name =
            fmt::format("{}@{}/{}", node->name, node->version.str(), node->hash.substr(0, 7));
        try {
            if (has_failed_ && request_.at("fail_fast")) return;
            if (!request_.at("force") && cache_.has(*node)) return void(++skipped_);
            note_(fmt::format("pushed {} ({})", name, format_bytes(push(node))));
            ++added_;
        } catch (const std::exception& error) {
            const std::scoped_lock lock(mutex_);
            failures_.push_back({name + ": " + error.what(), Complaint::of(error).hint});
            has_failed_ = true;
        }
    }

    std::uint64_t push(const spec::NodePtr& node) {
        const Archive archive = pack(node, prefixes_, request_.at("scratch"));
        cache_.put_archive(MappedFile(archive.file, "an archive").bytes(), archive.checksum);
        // They were started earlier, so this cannot wait for ever.
        for (const spec::NodePtr& below :
             spec::postorder({node}, spec::dep::link | spec::dep::run)) {
            if (const auto end = ends_.find(below->hash); below != node && end != ends_.end())
                end->second.wait();
        }
        cache_.put_entry(node, archive, request_.at("key"));
        return archive.size;
    }

    WritableCache& cache_;
    const Json& request_;
    const std::function<void(const std::string&)>& note_;
    Prefixes prefixes_;
    std::vector<spec::NodePtr> nodes_;
    std::vector<std::promise<void>> turns_;
    std::map<std::string, std::shared_future<void>> ends_;  // of those turns, by hash
    std::atomic<std::size_t> added_ = 0;
    std::atomic<std::size_t> skipped_ = 0;
    std::atomic<bool> has_failed_ = false;
    std::mutex mutex_;
    std::vector<Complaint> failures_;
};

}  // namespace

Json push_packages(WritableCache& cache, const Json& request,
                   const std::function<void(const std::string&)>& note) {
    return Pusher(cache, request, note).run();
}

}  // namespace weft::cache
