// Carries out a plan, in one thread and one poll loop.
//
// Downloads run ahead of the builds. A build starts when its dependencies are installed and the
// executor has room, longest chain first by the recorded times. A node that another weft is making
// is waited for, while the rest goes on. Whatever happens, a prefix ends up either installed or
// absent.
//
// A binary package is unpacked at once, but is entered in the store only after its dependencies.
#pragma once

#include <vector>

#include "build/executor.hpp"
#include "build/history.hpp"
#include "build/interrupts.hpp"
#include "build/observer.hpp"
#include "build/plan.hpp"
#include "store/store.hpp"

namespace weft::build {

struct Outcome {
    std::vector<spec::NodePtr> failed;
    std::vector<spec::NodePtr> dropped;  // not built, because of a failure or an interrupt
};

// Starts a step whose action is `unpack`, on this host.
using Unpack = std::function<std::unique_ptr<Task>(const spec::NodePtr&)>;

// The caller holds the `use` lock of the plan's nodes. With `fail_fast`, the first failure stops
// everything; without, only what depends on it.
Outcome carry_out(const Plan& plan, store::Store& store, Executor& executor, const History& history,
                  Observer& display, const Interrupts& interrupts, bool fail_fast,
                  const Unpack& unpack = {});

}  // namespace weft::build
