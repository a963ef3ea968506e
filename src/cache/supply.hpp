// The binary packages that an install can have: which caches offer them, and putting them in place.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "cache/catalog.hpp"
#include "store/store.hpp"

namespace weft::cache {

class Supply {
public:
    struct Options {
        bool check_signatures = true;  // of the mirrors that are signed
        int jobs = 1;                  // how many are unpacked at once
    };

    Supply(const std::vector<config::Mirror>& mirrors, const Catalog& catalog, Service& service,
           Options options);

    // Asks each mirror in turn for those of `nodes` that are still not found, whether or not its
    // index lists them. An offer has passed its signature's check. Only with `insist` is a mirror
    // asked that has just let the catalog wait in vain.
    void look_for(const std::vector<spec::NodePtr>& nodes, bool insist);

    [[nodiscard]] bool was_looked_for(const spec::Node& node) const {
        return findings_.contains(node.hash);
    }
    [[nodiscard]] bool offers(const spec::Node& node) const;
    // Why a mirror that has it, or may have it, cannot be used. Null if there is no such mirror.
    [[nodiscard]] const Error* obstacle(const spec::Node& node) const;

    // Starts to fill the node's prefix, which exists. Its dependencies need not.
    [[nodiscard]] std::unique_ptr<Service::Call> unpack(const spec::NodePtr& node,
                                                        const store::Store& store,
                                                        const std::filesystem::path& scratch) const;

private:
    struct Source {
        Remote remote;
        config::Connection filter;
        bool is_silent;
    };

    struct Finding {
        const Source* source = nullptr;
        Blob archive;
        std::optional<Error> obstacle;
    };

    Service& service_;
    Options options_;
    spec::Provides provides_;
    std::vector<Source> sources_;
    std::map<std::string, Finding, std::less<>> findings_;  // by hash
};

}  // namespace weft::cache
