#include <fmt/core.h>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/installs/caches.hpp"
#include "cli/output/json.hpp"

namespace weft::cli {
namespace {

using cache::Secret;

void export_keys(const cache::Keyring& keyring, const std::vector<cache::Key>& keys, Secret secret,
                 const std::string& file) {
    if (keys.empty()) throw Error("there is no such key", "see `weft gpg list`");
    AtomicFile draft(fs::absolute(file), secret == Secret::yes ? 0600 : 0666);
    draft.write(keyring.exported(keys, secret));
    draft.commit(Durable::yes);
}

int run_gpg_create(Arguments& args, Context& context) {
    std::string name;
    std::string email;
    std::string comment = "signs binary packages";
    std::string expiry = "0";
    std::string public_file;
    std::string secret_file;
    args.example("weft gpg create 'Site builds' builds@example.org");
    args.option("--comment", "TEXT", comment, "what the key is for");
    args.option("--expires", "WHEN", expiry, "such as 2y or 2030-01-01; by default, never");
    args.option("--export", "FILE", public_file, "also write the public key here");
    args.option("--export-secret", "FILE", secret_file, "also write the secret key here");
    args.positional("NAME", name, "its owner's name", Presence::required);
    args.positional("EMAIL", email, "and address", Presence::required);
    args.parse();

    const cache::Keyring keyring = keyring_of(context);
    const cache::Key key =
        keyring.create(fmt::format("{} ({}) <{}>", name, comment, email), expiry);
    if (!public_file.empty()) export_keys(keyring, {key}, Secret::no, public_file);
    if (!secret_file.empty()) export_keys(keyring, {key}, Secret::yes, secret_file);
    fmt::print("{} {}\n", key.fingerprint, key.owner);
    return 0;
}

int run_gpg_list(Arguments& args, Context& context) {
    bool signing = false;
    args.example("weft gpg list --signing");
    args.flag(
        "--trusted", [] {}, "every key, which is the default");
    args.flag("--signing", signing, "only those that can sign");
    bool json = false;
    args.flag("--json", json, "print the list as JSON");
    args.parse();
    Json all = Json::array();
    for (const cache::Key& key : keyring_of(context).list(signing ? Secret::yes : Secret::no)) {
        all.push_back({{"fingerprint", key.fingerprint}, {"owner", key.owner}});
        if (!json) fmt::print("{} {}\n", key.fingerprint, key.owner);
    }
    if (json) print_json(all);
    return 0;
}

int run_gpg_trust(Arguments& args, Context& context) {
    std::string file;
    args.example("weft gpg trust site.pub");
    args.flag(
        "-y,--yes-to-all", [] {}, "do not ask, as is never done");
    args.positional("FILE", file, "public keys, or secret ones to sign with", Presence::required);
    args.parse();
    for (const cache::Key& key : keyring_of(context).import(read_file(file), Secret::yes))
        info(fmt::format("trusting {} {}", key.fingerprint, key.owner));
    return 0;
}

int run_gpg_untrust(Arguments& args, Context& context) {
    std::vector<std::string> names;
    bool signing = false;
    args.example("weft gpg untrust builds@example.org");
    args.flag("--signing", signing, "delete their secret keys too");
    args.positional("KEY", names, "fingerprints, or parts of owners' names", Presence::required);
    args.parse();
    const cache::Keyring keyring = keyring_of(context);
    for (const cache::Key& key : keyring.list(Secret::no, names)) {
        keyring.remove(key, signing ? Secret::yes : Secret::no);
        info(fmt::format("no longer trusting {} {}", key.fingerprint, key.owner));
    }
    return 0;
}

int run_gpg_export(Arguments& args, Context& context) {
    std::string file;
    std::vector<std::string> names;
    Secret secret = Secret::no;
    args.example("weft gpg export site.pub");
    args.flag(
        "--secret", [&] { secret = Secret::yes; }, "the secret keys, to sign elsewhere");
    args.positional("FILE", file, "where to write them", Presence::required);
    args.positional("KEY", names, "by default, all");
    args.parse();
    const cache::Keyring keyring = keyring_of(context);
    export_keys(keyring, keyring.list(secret, names), secret, file);
    return 0;
}

int run_gpg(Arguments& args, Context& context) {
    args.example("weft gpg create 'Site builds' builds@example.org");
    return args.dispatch({{"create", "make a key to sign with", run_gpg_create},
                          {"list", "list the keys", run_gpg_list},
                          {"trust", "accept what a key signs", run_gpg_trust},
                          {"untrust", "forget a key", run_gpg_untrust},
                          {"export", "write keys to a file", run_gpg_export}},
                         context);
}

}  // namespace

extern const Command gpg_command{"gpg", "manage the keys that sign binary packages", run_gpg};

}  // namespace weft::cli
