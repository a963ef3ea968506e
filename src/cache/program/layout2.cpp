// The layout of Spack 0.18 to 0.23, which is only read. All is below build_cache/: index.json with
// its checksum beside it, a signed spec.json and an archive for each package, and keys in _pgp/.
#include "base/digest.hpp"
#include "base/text.hpp"
#include "cache/program/cache.hpp"
#include "spec/json_graph.hpp"

namespace weft::cache {
namespace {

constexpr const char* old_index = "build_cache/index.json";

class Layout2 final : public Cache {
public:
    Layout2(Link& link, const Keyring& keyring) : link_(link), keyring_(keyring) {}

    bool is_there() override {
        return link_.has(link_.remote().folder() ? "build_cache" : old_index);
    }

    std::optional<Blob> index() override {
        if (const auto checksum = link_.read(std::string(old_index) + ".hash"))
            return Blob{old_index, checked_checksum(std::string(trim(*checksum)))};
        return std::nullopt;
    }

    std::optional<Blob> find(const Label& label) override {
        auto message = link_.read(label.old_spec() + ".sig", most_of_a_spec);
        if (!message) message = link_.read(label.old_spec(), most_of_a_spec);
        if (!message) return std::nullopt;
        const Json document = signed_json(*message, link_.remote(), keyring_);
        require_spec_of(label, document);
        return Blob{label.old_archive(),
                    checked_checksum(document.at("binary_cache_checksum").at("hash"))};
    }

    KeyTexts keys() override {
        KeyTexts texts;
        const auto list = link_.read("build_cache/_pgp/index.json");
        if (!list) return texts;
        for (const std::string& fingerprint : fingerprints_in(spec::parse_json(*list))) {
            if (auto text = link_.read("build_cache/_pgp/" + fingerprint + ".pub"))
                texts[fingerprint] = std::move(*text);
        }
        return texts;
    }

private:
    Link& link_;
    const Keyring& keyring_;
};

}  // namespace

std::unique_ptr<Cache> open_layout2(Link& link, const Keyring& keyring) {
    return std::make_unique<Layout2>(link, keyring);
}

}  // namespace weft::cache
