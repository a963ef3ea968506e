// What a Store asks of an upstream, whether weft or Spack made it. store.hpp says what the
// functions do.
#pragma once

#include "store/store.hpp"

namespace weft::store {

class TreeReader {
public:
    TreeReader() = default;
    TreeReader(const TreeReader&) = delete;
    TreeReader& operator=(const TreeReader&) = delete;
    virtual ~TreeReader() = default;

    [[nodiscard]] virtual std::filesystem::path prefix(const spec::Node& node) const = 0;
    [[nodiscard]] virtual std::filesystem::path metadata(const spec::Node& node) const = 0;
    [[nodiscard]] virtual bool has(const spec::Node& node) const = 0;  // asks the prefix
    [[nodiscard]] virtual std::vector<Install> named(std::string_view name) const = 0;
    [[nodiscard]] virtual std::vector<Install> with_hash(std::string_view hash_prefix) const = 0;
    [[nodiscard]] virtual std::vector<Install> all() const = 0;

    // Drops what weft keeps about it elsewhere.
    virtual void forget() {}
};

}  // namespace weft::store
