#include "env/recorder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/memo.hpp"
#include "base/terminal.hpp"
#include "spec/format.hpp"
#include "store/layout.hpp"
#include "store/locks.hpp"

namespace weft::env {

class Recorder::State {
public:
    using Json = nlohmann::json;

    State(const store::Store& store, fs::path cache, Recipes recipes)
        : store_(store), cache_(std::move(cache)), recipes_(std::move(recipes)) {}

    void prepare(std::vector<spec::NodePtr> nodes) {
        std::erase_if(nodes, [&](const spec::NodePtr& node) {
            return ::access(own_file(*node).c_str(), F_OK) == 0 || recall(*node);
        });
        // A job holds each node's whole graph.
        constexpr std::ptrdiff_t most_in_a_job = 200;
        Progress progress("running recipes", nodes.size());
        for (auto first = nodes.begin(); first != nodes.end();) {
            const auto last = first + std::min(most_in_a_job, nodes.end() - first);
            run({first, last});
            first = last;
            progress.set(first - nodes.begin());
        }
    }

    std::string record_of(const spec::NodePtr& node) {
        if (!recall(*node)) run({node});
        const Known& known = known_.at(node->hash);
        if (!known.error.empty()) throw Error(known.error);
        for (const std::string& warning : known.warnings) {
            if (warned_.insert(warning).second) warn(warning);
        }
        return known.text;
    }

private:
    struct Known {
        std::string text;
        std::vector<std::string> warnings;
        std::string error;
    };

    static Known known_from(const Json& record) {
        return {record.dump(), record.value("warnings", std::vector<std::string>()),
                record.value("error", "")};
    }

    [[nodiscard]] fs::path own_file(const spec::Node& node) const {
        return store_.metadata(node) / store::run_environment_file;
    }

    // Hooks look at files, so one hash in two stores may differ.
    [[nodiscard]] fs::path cached_file(const spec::Node& node) const {
        const auto digest = short_digest(node.hash + store_.prefix(node).native());
        return cache_ / fmt::format("{}-{}.v2", node.name, digest);
    }

    bool recall(const spec::Node& node) {
        if (known_.contains(node.hash)) return true;
        const auto text = read_memo(cached_file(node));
        if (!text) return false;
        try {
            const auto record = Json::parse(*text);
            for (const Json& recipe : record.at("lacking")) {
                if (recipes_.has(recipe.at("name").get<std::string>(),
                                 recipe.at("repo").get<std::string>())) {
                    return false;
                }
            }
            known_[node.hash] = known_from(record);
            return true;
        } catch (const Json::exception&) {
            return false;
        }
    }

    void run(const std::vector<spec::NodePtr>& nodes) {
        const auto records = Json::parse(recipes_.run(nodes));
        for (const spec::NodePtr& node : nodes) {
            const Json& record = records.at(node->hash);
            Known& known = known_[node->hash] = known_from(record);
            if (const auto missing = missing_below(node)) {
                known.warnings.push_back(
                    spec::format(*missing, spec::short_format) +
                    (store::is_being_made(store_.root(), missing->hash)
                         ? " is needed, and another weft is building or removing it"
                         : " is needed, and is in no store; is an upstream's own upstream not "
                           "listed?"));
            } else if (record.value("is_final", false)) {
                keep(*node, known.text, record.at("lacking").empty());
            }
        }
    }

    [[nodiscard]] spec::NodePtr missing_below(const spec::NodePtr& root) const {
        for (const auto& node : spec::postorder({root}, spec::dep::link | spec::dep::run)) {
            if (!node->external && !store_.has(*node)) return node;
        }
        return nullptr;
    }

    void keep(const spec::Node& node, const std::string& text, bool is_for_good) const {
        const fs::path own = own_file(node);
        const bool is_ours = !store_.is_upstream(node) && ::access(own.c_str(), F_OK) != 0 &&
                             ::access(own.parent_path().c_str(), W_OK) == 0;
        if (!is_ours || !is_for_good) return write_memo(cached_file(node), text);
        try {
            write_file(own, text, Durable::yes);
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the recipes run again next time
        }
    }

    const store::Store& store_;
    fs::path cache_;
    Recipes recipes_;
    std::map<std::string, Known> known_;  // by hash
    std::set<std::string> warned_;
};

Recorder::Recorder(const store::Store& store, fs::path cache, Recipes recipes)
    : state_(std::make_shared<State>(store, std::move(cache), std::move(recipes))) {}

void Recorder::prepare(const std::vector<spec::NodePtr>& nodes) const {
    state_->prepare(nodes);
}

std::string Recorder::operator()(const spec::NodePtr& node) const {
    return state_->record_of(node);
}

}  // namespace weft::env
