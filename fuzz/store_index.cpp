// The input is a node as the store's index, or the copy of a cache's, holds it.
#include "harness.hpp"
#include "spec/format.hpp"
#include "spec/json.hpp"
#include "store/codec.hpp"

namespace weft::fuzz {

void store_index(std::string_view input) {
    static const spec::NodePtr leaf = spec::seal({.name = "leaf"});
    const auto dependency = [](store::Key) { return leaf; };
    const auto node = accepted([&] { return store::decode(input, dependency); });
    if (!node) return;
    const std::string bytes = store::encode(**node);
    require(store::encode(*store::decode(bytes, dependency)) == bytes, "a node reads back");
    accepted([&] { return spec::tree({*node}) + spec::to_json(*node); });
}

}  // namespace weft::fuzz
