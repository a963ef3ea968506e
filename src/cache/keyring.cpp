#include "cache/keyring.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace weft::cache {
namespace {

constexpr std::string_view message_start = "-----BEGIN PGP SIGNED MESSAGE-----";
constexpr std::string_view signature_start = "-----BEGIN PGP SIGNATURE-----";

// Of gpg's lines for programs, such as "[GNUPG:] GOODSIG ID OWNER": one word of each with
// `keyword`.
std::vector<std::string> statuses(std::string_view lines, std::string_view keyword,
                                  std::size_t word = 0) {
    std::vector<std::string> found;
    for (const auto line : split_lines(lines)) {
        const auto words = split_words(line);
        if (words.size() > 2 + word && words[0] == "[GNUPG:]" && words[1] == keyword)
            found.emplace_back(words[2 + word]);
    }
    return found;
}

Error refusal(std::string_view status) {
    if (const auto keys = statuses(status, "NO_PUBKEY"); !keys.empty()) {
        return Error(fmt::format("it is signed with the key {}, which is not trusted", keys[0]),
                     "`weft gpg trust FILE` trusts a key, and `weft buildcache keys --install "
                     "--trust` those of the mirrors");
    }
    if (!statuses(status, "EXPKEYSIG").empty()) return Error("the key that signed it has expired");
    if (!statuses(status, "REVKEYSIG").empty()) return Error("the key that signed it is revoked");
    return Error("its signature is wrong, so it has been changed or damaged");
}

}  // namespace

std::vector<Key> Keyring::list(Secret secret, const std::vector<std::string>& names) const {
    std::vector<std::string> words{"--with-colons", "--fingerprint",
                                   secret == Secret::yes ? "--list-secret-keys" : "--list-keys",
                                   "--"};
    words.insert(words.end(), names.begin(), names.end());
    const std::string listing = run(std::move(words));
    std::vector<Key> keys;
    for (const auto line : split_lines(listing)) {
        const auto fields = split(line, ':');
        if (fields.size() < 10) continue;
        if (fields[0] == "pub" || fields[0] == "sec") keys.emplace_back();
        if (keys.empty()) continue;
        Key& key = keys.back();  // later lines are of its subkeys and other names
        if (fields[0] == "fpr" && key.fingerprint.empty()) key.fingerprint = fields[9];
        if (fields[0] == "uid" && key.owner.empty())
            key.owner = replace_all(fields[9], "\\x3a", ":");
    }
    return keys;
}

Key Keyring::signing_key(const std::string& name) const {
    auto keys = list(Secret::yes, name.empty() ? std::vector<std::string>() : std::vector{name});
    if (keys.size() == 1) return std::move(keys.front());
    if (keys.empty()) {
        throw Error("there is no key to sign with",
                    "make one with `weft gpg create NAME EMAIL`, or push with --unsigned");
    }
    std::string message = "several keys could sign:";
    for (const Key& key : keys) message += fmt::format("\n  {} {}", key.fingerprint, key.owner);
    throw Error(message, "choose one with --key");
}

std::string Keyring::exported(const std::vector<Key>& keys, Secret secret) const {
    std::vector<std::string> words{"--armor",
                                   secret == Secret::yes ? "--export-secret-keys" : "--export"};
    for (const Key& key : keys) words.push_back(key.fingerprint);
    return run(std::move(words));
}

// RSA, which even the oldest gpg on a cluster can check.
Key Keyring::create(const std::string& owner, const std::string& expiry) const {
    const auto status = run({"--status-fd", "1", "--passphrase", "", "--quick-generate-key", "--",
                             owner, "rsa4096", "sign", expiry});
    return list(Secret::no, statuses(status, "KEY_CREATED", 1)).at(0);
}

// Only gpg's agent takes secret keys, and it would stay behind on the host.
std::vector<Key> Keyring::import(std::string_view keys, Secret also_secret) const {
    std::vector<std::string> words{"--status-fd", "1", "--import"};
    if (also_secret == Secret::no) words.emplace_back("--no-autostart");
    const auto added = statuses(run(std::move(words), keys), "IMPORT_OK", 1);
    if (added.empty()) throw Error("gpg finds no key in it");
    return list(Secret::no, added);
}

void Keyring::remove(const Key& key, Secret also_secret) const {
    const char* what =
        also_secret == Secret::yes ? "--delete-secret-and-public-key" : "--delete-key";
    std::ignore = run({"--yes", what, key.fingerprint});
}

std::string Keyring::sign(std::string_view text, const std::string& fingerprint) const {
    return run({"--local-user", fingerprint, "--clearsign"}, text);
}

std::string Keyring::verified(std::string_view message) const {
    if (!message.starts_with(message_start)) {
        throw Error("it is not signed",
                    "if you trust the mirror, give it `signed: false` in mirrors.yaml");
    }
    // Many run at once, and one that finds the seed file locked sleeps for up to seconds.
    auto ran =
        attempt({"--status-fd", "2", "--no-autostart", "--lock-never", "--no-random-seed-file",
                 "--max-output", std::to_string(message.size() * 2), "--decrypt"},
                message);
    if (!ran.status.ok() || statuses(ran.err, "GOODSIG").empty()) throw refusal(ran.err);
    return std::move(ran.out);
}

Captured Keyring::attempt(std::vector<std::string> words, std::string_view input) const {
    if (!which("gpg")) throw Error("signatures need gpg, which is not on the PATH");
    make_folders(home_.parent_path());
    ::mkdir(home_.c_str(), 0700);
    words.insert(words.begin(), {"gpg", "--homedir", home_, "--batch", "--quiet", "--trust-model",
                                 "always", "--no-auto-key-retrieve"});
    return capture({.argv = std::move(words)}, {.input = input});
}

std::string Keyring::run(std::vector<std::string> words, std::string_view input) const {
    auto ran = attempt(std::move(words), input);
    if (!ran.status.ok()) throw Error(replace_all(trim(ran.err), "\n", "\n  "));
    return std::move(ran.out);
}

std::string unverified(std::string_view message) {
    if (!message.starts_with(message_start)) return std::string(message);
    const auto lines = split_lines(message);
    std::string text;
    for (auto line = std::ranges::find(lines, ""); line != lines.end() && *line != signature_start;
         ++line) {
        text.append(line->substr(line->starts_with("- ") ? 2 : 0)) += '\n';
    }
    return text;
}

}  // namespace weft::cache
