// Whether an install is still as it was made.
#pragma once

#include "store/manifest.hpp"
#include "store/store.hpp"

namespace weft::store {

struct Verdict {
    enum class State : std::uint8_t {
        whole,
        damaged,
        no_manifest,  // an earlier weft installed it, or Spack
        changing,     // another weft is replacing it, or has removed it
    };

    State state = State::whole;
    std::vector<Damage> damage;
};

// Of an install that the store lists, and no external. It writes nothing and waits for nobody.
Verdict verify(const Store& store, const spec::NodePtr& node);

}  // namespace weft::store
