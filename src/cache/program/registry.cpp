// Spack's layout in an OCI registry. A package is an image, tagged NAME-VERSION-HASH.spack: its
// last layer is its archive, those before are of what it needs to run, and its spec is in the
// image's configuration. The index is the one layer of the image index.spack. Nothing is signed.
#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/text.hpp"
#include "cache/program/cache.hpp"
#include "source/program/url.hpp"
#include "spec/json_graph.hpp"
#include "spec/target.hpp"

namespace weft::cache {
namespace {

constexpr const char* index_tag = "index.spack";
constexpr const char* image_type = "application/vnd.oci.image.manifest.v1+json";
constexpr const char* config_type = "application/vnd.oci.image.config.v1+json";
constexpr const char* layer_type = "application/vnd.oci.image.layer.v1.tar+gzip";
constexpr std::string_view digest_start = "sha256:";

Blob described_blob(const Json& descriptor) {
    const std::string digest = descriptor.at("digest");
    if (!digest.starts_with(digest_start)) throw Error("an image's digest is not SHA-256");
    const std::string checksum = checked_checksum(digest.substr(digest_start.size()));
    return {"blobs/" + digest, checksum, descriptor.at("size")};
}

Json descriptor_of(const char* type, const std::string& checksum, std::uint64_t size) {
    return {{"mediaType", type}, {"digest", std::string(digest_start) + checksum}, {"size", size}};
}

std::string architecture_of(const spec::Node& node) {
    const spec::Target* target = spec::find_target(node.arch.target);
    const std::string family(target != nullptr ? target->family().name : node.arch.target);
    return family == "x86_64" ? "amd64" : family == "aarch64" ? "arm64" : family;
}

// From `</v2/a/tags/list?last=b&n=100>; rel="next"`.
std::string next_page(const std::string& address, const std::string& links) {
    const std::size_t next = std::min(links.find("rel=\"next\""), links.find("rel=next"));
    if (next == std::string::npos) return {};
    const std::size_t start = links.rfind('<', next) + 1;
    return source::resolve_url(address, links.substr(start, links.find('>', start) - start));
}

// Some registries deny a repository that does not exist yet. An upload will say if more is wrong.
bool surely(const std::function<bool()>& is_there) {
    try {
        return is_there();
    } catch (const std::exception&) {
        return false;
    }
}

class Registry final : public WritableCache {
public:
    explicit Registry(Link& link) : link_(link) {}

    bool is_there() override { return true; }

    std::optional<Blob> index() override {
        const auto manifest = manifest_at(index_tag);
        return manifest ? std::optional(described_blob(manifest->at("layers").at(0)))
                        : std::nullopt;
    }

    std::optional<Blob> find(const Label& label) override {
        const auto manifest = manifest_at(label.tag());
        if (!manifest) return std::nullopt;
        require_spec_of(label, config_of(*manifest));
        return described_blob(last_of(manifest->at("layers")));
    }

    KeyTexts keys() override { return {}; }

    bool has(const spec::Node& node) override {
        return surely([&] { return layer_of(node).has_value(); });
    }

    void put_archive(std::string_view bytes, const std::string& checksum) override {
        const std::string digest = std::string(digest_start) + checksum;
        if (surely([&] { return link_.has("blobs/" + digest); })) return;
        // An upload that breaks off is void, so each attempt opens another.
        const std::string opening = link_.address_of("blobs/uploads/");
        link_.upload([&] {
            const auto opened = demand({.address = opening, .method = "POST"});
            const std::string place =
                source::resolve_url(opening, opened.answer.header("location"));
            return source::Request{.address = place +
                                              (place.find('?') == std::string::npos ? '?' : '&') +
                                              "digest=" + source::url_escaped(digest),
                                   .method = "PUT",
                                   .headers = {"Content-Type: application/octet-stream"},
                                   .body = bytes};
        });
    }

    void put_entry(const spec::NodePtr& node, const Archive& archive, const std::string&) override {
        const Layer own{archive.checksum, archive.size,
                        std::string(digest_start) + archive.tar_checksum};
        std::vector<Json> layers;
        std::vector<std::string> contents;
        for (const auto& each : spec::postorder({node}, spec::dep::link | spec::dep::run)) {
            if (each->external) continue;
            if (const auto layer = each == node ? own : layer_of(*each)) {
                layers.push_back(descriptor_of(layer_type, layer->checksum, layer->size));
                contents.push_back(layer->content);
            }
        }
        Json config = spec_document(node);
        config.update(
            {{"architecture", architecture_of(*node)},
             {"os", "linux"},
             {"config", {{"Env", Json::array()}}},
             {"rootfs", {{"type", "layers"}, {"diff_ids", contents}}},
             {"binary_cache_checksum", {{"hash_algorithm", "sha256"}, {"hash", archive.checksum}}},
             {"archive_size", archive.size},
             {"archive_compression", "gzip"}});
        put_image(Label::of(*node).tag(), config.dump(), layers);
        const std::scoped_lock lock(mutex_);
        layers_[node->hash] = own;
    }

    std::set<std::string> entries() override {
        std::set<std::string> tags;
        std::set<std::string> pages;
        for (std::string page = link_.address_of("tags/list"); !page.empty();) {
            if (!pages.insert(page).second)
                throw Error("the registry's pages of tags go in a circle");
            const auto reply = link_.ask({.address = page}, most_of_a_spec);
            if (!reply && pages.size() == 1) break;  // nothing was ever pushed
            if (!reply) throw Error("a page of the registry's tags is missing");
            const Json list = spec::parse_json(reply->body);
            for (const std::string tag : list.at("tags")) {
                if (tag.ends_with(".spack") && tag != index_tag) tags.insert(tag);
            }
            page = next_page(page, reply->answer.header("link"));
        }
        return tags;
    }

    Json spec_of(const std::string& entry) override {
        return config_of(manifest_at(entry).value());
    }

    void put_index(const std::string& text) override {
        put_image(index_tag, "{}", {put_blob(layer_type, text)});
    }

    void put_keys(const KeyTexts&) override { throw Error("a registry holds no keys"); }

private:
    struct Layer {
        std::string checksum;
        std::uint64_t size = 0;
        std::string content;  // the digest of the archive, uncompressed
    };

    static const Json& last_of(const Json& list) { return list.at(list.size() - 1); }

    std::optional<Json> manifest_at(const std::string& tag) {
        const auto text = link_.read("manifests/" + source::url_escaped(tag));
        return text ? std::optional(spec::parse_json(*text)) : std::nullopt;
    }

    Json config_of(const Json& manifest) {
        return spec::parse_json(link_.read(described_blob(manifest.at("config")), most_of_a_spec));
    }

    std::optional<Layer> layer_of(const spec::Node& node) {
        {
            const std::scoped_lock lock(mutex_);
            if (const auto known = layers_.find(node.hash); known != layers_.end())
                return known->second;
        }
        const auto manifest = manifest_at(Label::of(node).tag());
        if (!manifest) return std::nullopt;
        const Blob blob = described_blob(last_of(manifest->at("layers")));
        const Layer layer{blob.checksum, blob.size,
                          last_of(config_of(*manifest).at("rootfs").at("diff_ids"))};
        const std::scoped_lock lock(mutex_);
        return layers_[node.hash] = layer;
    }

    Link::Reply demand(const source::Request& request) {
        if (auto reply = link_.ask(request)) return std::move(*reply);
        throw Error(fmt::format("{} is no registry's, or has no such repository",
                                without_credentials(link_.address_of(""))));
    }

    Json put_blob(const char* type, const std::string& bytes) {
        const std::string checksum = hex(sha256(bytes));
        put_archive(bytes, checksum);
        return descriptor_of(type, checksum, bytes.size());
    }

    void put_image(const std::string& tag, const std::string& config,
                   const std::vector<Json>& layers) {
        const std::string manifest = Json{
            {"schemaVersion", 2},
            {"mediaType", image_type},
            {"config", put_blob(config_type, config)},
            {"layers", layers}}.dump();
        demand({.address = link_.address_of("manifests/" + tag),
                .method = "PUT",
                .headers = {fmt::format("Content-Type: {}", image_type)},
                .body = manifest});
    }

    Link& link_;
    std::mutex mutex_;
    std::map<std::string, Layer> layers_;  // by hash
};

}  // namespace

std::unique_ptr<WritableCache> open_registry(Link& link) {
    return std::make_unique<Registry>(link);
}

}  // namespace weft::cache
