#include "cache/publish.hpp"

#include "cache/places.hpp"
#include "cache/wire.hpp"
#include "spec/json.hpp"

namespace weft::cache {

Pushed push(Service& service, const Remote& remote, const std::vector<spec::NodePtr>& nodes,
            const store::Store& store, const PushOptions& options) {
    if (nodes.empty()) return {};
    std::vector<std::string> hashes;
    hashes.reserve(nodes.size());
    for (const spec::NodePtr& node : nodes) hashes.push_back(node->hash);
    const Json result = Service::Call(service, {{"do", "push"},
                                                {"remote", remote},
                                                {"graph", spec::to_json(nodes)},
                                                {"hashes", hashes},
                                                {"prefixes", prefixes_below(nodes, store)},
                                                {"key", options.key},
                                                {"force", options.force},
                                                {"fail_fast", options.fail_fast},
                                                {"jobs", options.jobs},
                                                {"scratch", options.scratch}})
                            .finish();
    return {result.at("added"), result.at("skipped"), result.at("failures")};
}

std::size_t update_index(Service& service, const Remote& remote) {
    return Service::Call(service, {{"do", "index"}, {"remote", remote}}).finish();
}

void publish_keys(Service& service, const Remote& remote, const Keyring& keyring,
                  const std::vector<Key>& keys) {
    std::map<std::string, std::string> texts;
    for (const Key& key : keys) texts[key.fingerprint] = keyring.exported({key}, Secret::no);
    Service::Call(service, {{"do", "publish"}, {"remote", remote}, {"keys", texts}}).finish();
}

std::map<std::string, std::string> fetch_keys(Service& service, const Remote& remote) {
    return Service::Call(service, {{"do", "keys"}, {"remote", remote}}).finish();
}

}  // namespace weft::cache
