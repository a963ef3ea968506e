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

// If the index lists it and its prefix is there, but no longer says that it is installed. Any
// install would take that prefix for a killed build's, and delete it first.
void restore_receipt(Store& store, const Install& install);

}  // namespace weft::store
