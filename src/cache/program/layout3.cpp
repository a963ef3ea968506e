// Spack's layout 3, in a folder or behind a web server.
//
//   blobs/sha256/XX/CHECKSUM                                  every file, named by its content
//   v3/manifests/spec/NAME/NAME-VERSION-HASH.spec.manifest.json   a package's archive and spec
//   v3/manifests/index/index.manifest.json
//   v3/manifests/key/{FINGERPRINT.key,keys}.manifest.json
//
// Only manifests are signed, and only they are ever replaced. Each is renamed into place after its
// blobs, so writers need no lock.
#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/file.hpp"
#include "cache/program/cache.hpp"
#include "cache/program/gzip.hpp"
#include "spec/json_graph.hpp"

namespace weft::cache {
namespace {

constexpr int manifest_version = 3;
constexpr const char* layout_file = "v3/layout.json";
constexpr const char* key_folder = "v3/manifests/key/";
constexpr std::string_view key_suffix = ".key.manifest.json";
constexpr const char* key_index = "v3/manifests/key/keys.manifest.json";

// A type is known by its start, since its version follows.
struct MediaType {
    std::string_view start;
    std::string_view rest;
};
constexpr MediaType archive_type{"application/vnd.spack.install.", "v2.tar+gzip"};
constexpr MediaType spec_type{"application/vnd.spack.spec.", "v5+json"};
constexpr MediaType index_type{"application/vnd.spack.db.", "v8+json"};
constexpr MediaType key_type{"application/pgp-keys", ""};
constexpr MediaType key_index_type{"application/vnd.spack.keyindex.", "v1+json"};

std::string blob_path(const std::string& checksum) {
    return fmt::format("blobs/{}/{}/{}", name(algorithm_of(checksum).value()),
                       checksum.substr(0, 2), checksum);
}

Blob blob_in(const Json& manifest, MediaType type) {
    if (manifest.at("version") != manifest_version)
        throw Error("its manifest has another version than 3", "use a newer weft");
    for (const Json& record : manifest.at("data")) {
        if (!record.at("mediaType").get<std::string>().starts_with(type.start)) continue;
        const std::string checksum = checked_checksum(record.at("checksum"));
        return {blob_path(checksum), checksum, record.at("contentLength")};
    }
    throw Error(fmt::format("its manifest lists no {}*", type.start));
}

Json record_of(MediaType type, const std::string& checksum, std::uint64_t size, bool is_gzipped) {
    return {{"contentLength", size},
            {"mediaType", std::string(type.start).append(type.rest)},
            {"compression", is_gzipped ? "gzip" : "none"},
            {"checksumAlgorithm", "sha256"},
            {"checksum", checksum}};
}

class Layout3 final : public WritableCache {
public:
    Layout3(Link& link, const Keyring& keyring) : link_(link), keyring_(keyring) {}

    bool is_there() override {
        return link_.has(layout_file) || link_.has(link_.remote().folder() ? "v3" : index_path());
    }

    std::optional<Blob> index() override { return blob_of(index_path(), index_type); }

    std::optional<Blob> find(const Label& label) override {
        const auto message = link_.read(label.manifest());
        if (!message) return std::nullopt;
        const Json manifest = signed_json(*message, link_.remote(), keyring_);
        require_spec_of(label, json_at(blob_in(manifest, spec_type)));
        return blob_in(manifest, archive_type);
    }

    KeyTexts keys() override {
        KeyTexts texts;
        const auto list = blob_of(key_index, key_index_type);
        if (!list) return texts;
        for (const std::string& fingerprint : fingerprints_in(json_at(*list))) {
            if (const auto key = blob_of(key_path(fingerprint), key_type))
                texts[fingerprint] = link_.read(*key, Link::most_of_a_manifest);
        }
        return texts;
    }

    // One that has lost a blob is pushed again.
    bool has(const spec::Node& node) override {
        try {
            const std::string path = Label::of(node).manifest();
            return std::ranges::all_of(std::array{archive_type, spec_type}, [&](MediaType type) {
                const auto blob = blob_of(path, type);
                return blob && fs::file_size(top() / blob->path) == blob->size;
            });
        } catch (const std::exception&) {
            return false;
        }
    }

    void put_archive(std::string_view bytes, const std::string& checksum) override {
        write_file(top() / blob_path(checksum), bytes, Durable::yes);
    }

    void put_entry(const spec::NodePtr& node, const Archive& archive,
                   const std::string& key) override {
        put_manifest(Label::of(*node).manifest(),
                     {record_of(archive_type, archive.checksum, archive.size, true),
                      put_blob(spec_type, gzipped(spec_document(node).dump()), true)},
                     key);
    }

    std::set<std::string> entries() override {
        return manifests_below("v3/manifests/spec", ".spec.manifest.json");
    }

    Json spec_of(const std::string& entry) override {
        return json_at(blob_of(entry, spec_type).value());
    }

    void put_index(const std::string& text) override {
        put_manifest(index_path(), {put_blob(index_type, text)});
    }

    // Until the list stands still, since another writer may have added to it meanwhile.
    void put_keys(const KeyTexts& keys) override {
        for (const auto& [fingerprint, text] : keys)
            put_manifest(key_path(fingerprint), {put_blob(key_type, text)});
        std::optional<std::set<std::string>> listed;
        for (auto found = manifests_below(key_folder, key_suffix); found != listed;
             found = manifests_below(key_folder, key_suffix)) {
            Json list{{"keys", Json::object()}};
            for (const fs::path path : found)
                list["keys"][path.stem().stem().stem()] = Json::object();
            put_manifest(key_index, {put_blob(key_index_type, list.dump())});
            listed = found;
        }
    }

private:
    [[nodiscard]] std::string index_path() const {
        return fs::path("v3/manifests/index") / link_.remote().view / "index.manifest.json";
    }

    static std::string key_path(const std::string& fingerprint) {
        return (key_folder + fingerprint).append(key_suffix);
    }

    [[nodiscard]] fs::path top() const { return link_.remote().folder().value(); }

    // With no check of a signature.
    std::optional<Blob> blob_of(const std::string& manifest, MediaType type) {
        const auto message = link_.read(manifest);
        if (!message) return std::nullopt;
        return blob_in(spec::parse_json(unverified(*message)), type);
    }

    Json json_at(const Blob& blob) {
        return spec::parse_json(gunzipped(link_.read(blob, most_of_a_spec), most_of_a_spec));
    }

    Json put_blob(MediaType type, const std::string& bytes, bool is_gzipped = false) {
        const std::string checksum = hex(sha256(bytes));
        put_archive(bytes, checksum);
        return record_of(type, checksum, bytes.size(), is_gzipped);
    }

    void put_manifest(const std::string& path, const std::vector<Json>& records,
                      const std::string& key = {}) {
        if (!link_.has(layout_file))
            write_file(top() / layout_file, R"({"signing": "gpg"})", Durable::yes);
        // In short lines, since gpg cuts long ones.
        const std::string text =
            Json{{"version", manifest_version}, {"data", records}}.dump(0) + '\n';
        write_file(top() / path, key.empty() ? text : keyring_.sign(text, key), Durable::yes);
    }

    [[nodiscard]] std::set<std::string> manifests_below(const char* folder,
                                                        std::string_view suffix) const {
        std::set<std::string> paths;
        const fs::path root = top();
        if (!fs::exists(root / folder)) return paths;
        for (const auto& entry : fs::recursive_directory_iterator(root / folder)) {
            if (entry.path().native().ends_with(suffix))
                paths.insert(entry.path().lexically_relative(root));
        }
        return paths;
    }

    Link& link_;
    const Keyring& keyring_;
};

}  // namespace

std::unique_ptr<WritableCache> open_layout3(Link& link, const Keyring& keyring) {
    return std::make_unique<Layout3>(link, keyring);
}

}  // namespace weft::cache
