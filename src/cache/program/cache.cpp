#include "cache/program/cache.hpp"

#include <algorithm>

#include "base/digest.hpp"
#include "spec/json.hpp"
#include "spec/json_graph.hpp"

namespace weft::cache {
namespace {

constexpr const char* archive_layout_key = "buildcache_layout_version";
constexpr int archive_layout = 2;  // also of the archives in a cache of layout 3
constexpr int newest_archive_layout = 3;

}  // namespace

Json signed_json(std::string_view message, const Remote& remote, const Keyring& keyring) {
    return spec::parse_json(remote.is_signed ? keyring.verified(message) : unverified(message));
}

void require_spec_of(const Label& label, const Json& document) {
    const Json& root = document.at("spec").at("nodes").at(0);
    if (root.at("hash") != label.hash || root.at("name") != label.name)
        throw Error("what is under its name is another package");
    const int layout = document.value(archive_layout_key, 0);
    if (layout == 0) throw Error("it is from before Spack 0.18, whose archives weft cannot read");
    if (layout > newest_archive_layout)
        throw Error("its archive has layout " + std::to_string(layout), "use a newer weft");
}

std::vector<std::string> fingerprints_in(const Json& document) {
    std::vector<std::string> fingerprints;
    for (const auto& key : document.at("keys").items()) {
        if (key.key().find_first_not_of("0123456789ABCDEFabcdef") != std::string::npos)
            throw Error("its index of keys holds a name that is no fingerprint");
        fingerprints.push_back(key.key());
    }
    return fingerprints;
}

Json spec_document(const spec::NodePtr& node) {
    Json document = Json::parse(spec::to_json(node));
    document[archive_layout_key] = archive_layout;
    return document;
}

std::string checked_checksum(const std::string& text) {
    if (!algorithm_of(text)) throw Error("it gives a checksum that is none");
    return text;
}

}  // namespace weft::cache
