// Changing a binary cache, and getting its keys. Each function waits for the work to end.
#pragma once

#include <vector>

#include <map>
#include "cache/complaint.hpp"
#include "cache/keyring.hpp"
#include "cache/remote.hpp"
#include "cache/service.hpp"
#include "store/store.hpp"

namespace weft::cache {

struct PushOptions {
    std::string key;  // a fingerprint; empty for no signature
    bool force = false;
    bool fail_fast = false;
    int jobs = 1;
    std::filesystem::path scratch;
};

struct Pushed {
    std::size_t added = 0;
    std::size_t skipped = 0;  // since the cache has them
    std::vector<Complaint> failures;
};

// `nodes` are installed, and come dependencies first. A package appears whole or not at all, and
// only after those of `nodes` that it needs.
Pushed push(Service& service, const Remote& remote, const std::vector<spec::NodePtr>& nodes,
            const store::Store& store, const PushOptions& options);

// Returns how many packages the index lists.
std::size_t update_index(Service& service, const Remote& remote);

// With no keys, only their index is made again.
void publish_keys(Service& service, const Remote& remote, const Keyring& keyring,
                  const std::vector<Key>& keys);

// The text of each, by what the cache says its fingerprint is.
std::map<std::string, std::string> fetch_keys(Service& service, const Remote& remote);

}  // namespace weft::cache
