// What the binary caches say they hold, for the solver and for listings.
//
// A cache's index is one JSON document, often of hundreds of megabytes. weft-cache turns it into an
// index like the store's, which a solve reads a name at a time. A folder's is looked at by every
// command; a server is asked again only after a while, so that a solve stays quick.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "cache/remote.hpp"
#include "cache/service.hpp"

namespace weft::cache {

class Catalog {
public:
    // Brings up to date what is older than `seconds`. A mirror that fails to answer is warned of,
    // and what it held when it last did stays listed.
    Catalog(const std::vector<config::Mirror>& mirrors, Service& service,
            const std::filesystem::path& folder, int seconds, spec::Provides provides);
    ~Catalog();

    // In the mirrors' order, and each once.
    [[nodiscard]] std::vector<spec::NodePtr> named(std::string_view name) const;
    [[nodiscard]] std::vector<spec::NodePtr> with_hash(std::string_view hash_prefix) const;
    [[nodiscard]] std::vector<spec::NodePtr> all() const;
    [[nodiscard]] bool lists(const spec::Node& node) const;

    // For the virtuals in the mirrors' filters.
    [[nodiscard]] const spec::Provides& provides() const { return provides_; }

    // Whether some mirror did not answer.
    [[nodiscard]] bool is_in_doubt() const { return is_in_doubt_; }

    // Whether it took long to fail, when it was last asked.
    [[nodiscard]] bool is_silent(const std::string& mirror) const;

    // After a push: the next command asks this cache again, whatever the time.
    static void forget(const std::filesystem::path& folder, const Remote& remote);

private:
    struct Part;

    std::vector<spec::NodePtr> gather(const auto& query) const;

    std::vector<std::unique_ptr<Part>> parts_;
    spec::Provides provides_;
    bool is_in_doubt_ = false;
};

}  // namespace weft::cache
