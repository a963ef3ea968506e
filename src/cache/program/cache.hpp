// One layout of one mirror. There are three: see layout3.cpp, layout2.cpp and registry.cpp.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "cache/keyring.hpp"
#include "cache/label.hpp"
#include "cache/program/link.hpp"
#include "cache/wire.hpp"

namespace weft::cache {

constexpr std::uint64_t most_of_a_spec = 64 << 20;
constexpr std::uint64_t most_of_an_index = std::uint64_t{2} << 30;

// Enough to hide a distant server's delay, and few enough to be a polite guest.
constexpr std::size_t most_transfers = 16;

using KeyTexts = std::map<std::string, std::string>;  // by fingerprint

class Cache {
public:
    Cache() = default;
    Cache(const Cache&) = delete;
    Cache& operator=(const Cache&) = delete;
    virtual ~Cache() = default;

    // Whether the mirror has this layout at all.
    virtual bool is_there() = 0;
    virtual std::optional<Blob> index() = 0;
    // The package's archive. Throws an Error if its signature or its spec is wrong.
    virtual std::optional<Blob> find(const Label& label) = 0;
    virtual KeyTexts keys() = 0;
};

// A package's .tar.gz, ready to be pushed.
struct Archive {
    Fd file;
    std::string checksum;
    std::string tar_checksum;
    std::uint64_t size = 0;
};

class WritableCache : public Cache {
public:
    virtual bool has(const spec::Node& node) = 0;
    virtual void put_archive(std::string_view bytes, const std::string& checksum) = 0;
    // This is what makes a package appear. `key` signs it, unless it is empty.
    virtual void put_entry(const spec::NodePtr& node, const Archive& archive,
                           const std::string& key) = 0;

    // A name for each package, with its hash at the end.
    virtual std::set<std::string> entries() = 0;
    virtual Json spec_of(const std::string& entry) = 0;
    virtual void put_index(const std::string& text) = 0;
    virtual void put_keys(const KeyTexts& keys) = 0;
};

std::unique_ptr<WritableCache> open_layout3(Link& link, const Keyring& keyring);
std::unique_ptr<Cache> open_layout2(Link& link, const Keyring& keyring);
std::unique_ptr<WritableCache> open_registry(Link& link);

// For the layouts.

// The JSON in a message, whose signature is checked if the mirror is signed.
Json signed_json(std::string_view message, const Remote& remote, const Keyring& keyring);
// A signature does not cover a file's name, so one package could be passed off as another.
void require_spec_of(const Label& label, const Json& document);
// The fingerprints in an index of keys.
std::vector<std::string> fingerprints_in(const Json& document);
// As Spack's readers want it: a spec.json that also says how its archive is laid out.
Json spec_document(const spec::NodePtr& node);
// A checksum becomes part of a path.
std::string checked_checksum(const std::string& text);

}  // namespace weft::cache
