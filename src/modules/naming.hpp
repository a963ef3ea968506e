// What each install's module is called and where it lies. These are Spack's names, because they
// stand in users' job scripts.
#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

#include "modules/hierarchy.hpp"
#include "modules/upstream.hpp"
#include "spec/format.hpp"
#include "store/store.hpp"

namespace weft::modules {

struct Place {
    bool excluded = false;  // then it has no name
    bool hidden = false;
    bool is_default = false;
    bool is_upstreams = false;   // so it has only a name and a file, which is never changed
    std::string name;            // for `module load`
    std::filesystem::path base;  // the root, or its folder for the architecture
    std::filesystem::path file;
    Standing standing;
    Rule rule;  // all that match, as one
};

class Naming {
public:
    Naming(Settings settings, const recipe::Catalog& catalog, const store::Store& store);

    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] const Matcher& matcher() const { return matcher_; }
    [[nodiscard]] const store::Store& store() const { return store_; }

    // These remember their answers. The second asks the store whether it is explicit.
    const Place& place(const store::Install& install);
    const Place& place(const spec::NodePtr& node);
    [[nodiscard]] Place place_if(const spec::NodePtr& node, bool is_explicit) const;

    // Throws an Error with the pattern's place.
    [[nodiscard]] std::string fill(const Pattern& pattern, const spec::Node& node) const;

private:
    [[nodiscard]] std::string name_for(const spec::NodePtr& node, const Place& place) const;
    [[nodiscard]] const UpstreamModule* upstream_module(const spec::Node& node) const;

    Settings settings_;
    Matcher matcher_;
    const store::Store& store_;
    spec::FormatOptions format_;
    std::unordered_map<std::string, Place> places_;  // by hash
    mutable std::optional<UpstreamModules> upstream_modules_;
};

}  // namespace weft::modules
