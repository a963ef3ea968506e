// The run environments of installs that came without one: externals, and what Spack built.
//
// Their recipes run in a worker, once. The record is put with the install if that is ours to write,
// else in a cache folder. So is one made without the very recipe that an install names, which
// serves only until that recipe turns up.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "store/store.hpp"

namespace weft::env {

// Copies share what they have learnt.
class Recorder {
public:
    struct Recipes {
        // What build::Worker::run_environments gives.
        std::function<std::string(const std::vector<spec::NodePtr>&)> run;
        // Whether there is one of this name, in this namespace unless that is empty.
        std::function<bool(std::string_view name, std::string_view repo)> has;
    };

    Recorder(const store::Store& store, std::filesystem::path cache, Recipes recipes);

    // Records many in one worker, which is far quicker than asking for each.
    void prepare(const std::vector<spec::NodePtr>& nodes) const;
    // The text of a store::run_environment_file. Throws an Error if a recipe fails.
    std::string operator()(const spec::NodePtr& node) const;

private:
    class State;
    std::shared_ptr<State> state_;
};

}  // namespace weft::env
