// Runs the stand-alone tests of installs. One install at a time: a test may start as many ranks as
// the machine has cores, or take a fixed port.
#pragma once

#include "build/suite.hpp"
#include "build/worker.hpp"

namespace weft::build {

struct TestOptions {
    Worker::TestSettings worker;
    bool fail_first = false;  // stop after the first install that fails
    bool externals = false;   // else they are skipped
    bool keep_stage = false;  // of an install that did not fail
    bool verbose = false;
    int timeout_seconds = 0;  // for each install; 0 for none
};

// Fills in the suite's results and stores them. A signal to stop ends the tests, and then weft.
void run_suite(Suite& suite, const store::Store& store, const Worker& worker,
               const TestOptions& options);

}  // namespace weft::build
