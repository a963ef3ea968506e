// The keys that sign binary packages, and those that are trusted to: a GnuPG home of weft's own.
// A public key is trusted by being in it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace weft {
struct Captured;
}

namespace weft::cache {

struct Key {
    std::string fingerprint;
    std::string owner;  // "Name (comment) <address>"
};

enum class Secret : bool { no, yes };

// Each function throws an Error with what gpg said.
class Keyring {
public:
    explicit Keyring(std::filesystem::path home) : home_(std::move(home)) {}

    // `names` are fingerprints or parts of owners; none means all.
    [[nodiscard]] std::vector<Key> list(Secret secret,
                                        const std::vector<std::string>& names = {}) const;
    // The one that `name` means, or else the only one that can sign.
    [[nodiscard]] Key signing_key(const std::string& name) const;
    [[nodiscard]] std::string exported(const std::vector<Key>& keys, Secret secret) const;

    [[nodiscard]] Key create(const std::string& owner, const std::string& expiry) const;
    [[nodiscard]] std::vector<Key> import(std::string_view keys, Secret also_secret) const;
    void remove(const Key& key, Secret also_secret) const;

    [[nodiscard]] std::string sign(std::string_view text, const std::string& fingerprint) const;
    // The text that a trusted key has signed, as gpg read it, and nothing from around it.
    [[nodiscard]] std::string verified(std::string_view message) const;

private:
    [[nodiscard]] Captured attempt(std::vector<std::string> words, std::string_view input) const;
    [[nodiscard]] std::string run(std::vector<std::string> words,
                                  std::string_view input = {}) const;

    std::filesystem::path home_;
};

// The text of a message, whether it is signed or not, with no check at all.
[[nodiscard]] std::string unverified(std::string_view message);

}  // namespace weft::cache
