// weft's half of the conversation with the Python workers that run recipes.
//
// Each gets a job, one JSON file with the concrete graphs and their prefixes. `sources` and
// `runenv` answer on standard output; `build` and `test` report as they go, a JSON line at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "base/process.hpp"
#include "build/executor.hpp"
#include "config/build_rules.hpp"
#include "source/job.hpp"
#include "store/store.hpp"

namespace weft::config {
struct Packages;
}
namespace weft::recipe {
class Index;
}

namespace weft::build {

struct PhaseBegan {
    std::string name;
};

struct RecipeFailed {
    std::string message;      // with the recipe's file and line
    bool in_command = false;  // a program failed, so the log says why
};

struct BuildWarned {
    std::string message;
};

// Of a stand-alone test.
struct PartEnded {
    std::string name;
    std::string status;
    std::string message;
};

// Phases at which a build is to end, with nothing installed.
struct Stop {
    std::string before;
    std::string after;
};

struct BuildStopped {
    std::string where;  // "after configure"
};

using BuildEvent = std::variant<PhaseBegan, RecipeFailed, BuildWarned, PartEnded, BuildStopped>;

class Worker {
public:
    // Each destination is relative to the stage.
    using Sources = std::variant<std::vector<source::Source>, RecipeFailed>;

    struct BuildSettings {
        int jobs = 1;
        bool dirty = false;  // inherit even the variables that mislead builds
        bool run_tests = false;
        bool skip_patch = false;
        Stop stop;
    };

    struct TestSettings {
        int jobs = 1;
        bool fail_fast = false;
        bool dirty = false;
    };

    Worker(const recipe::Index& recipes, const config::Packages& packages,
           const store::Store& store, config::BuildRules rules = {})
        : recipes_(recipes), packages_(packages), store_(store), rules_(std::move(rules)) {}

    // By hash, from one worker for all of `nodes`.
    [[nodiscard]] std::map<std::string, Sources> sources(
        const std::vector<spec::NodePtr>& nodes) const;

    // A JSON object: by hash, each node's run_environment_file, as weft_worker/runenv.py describes.
    [[nodiscard]] std::string run_environments(const std::vector<spec::NodePtr>& nodes) const;

    enum class Form : std::uint8_t { source, binary };
    // Those of `nodes` whose recipes forbid handing them on in that form.
    [[nodiscard]] std::vector<spec::NodePtr> withheld(std::vector<spec::NodePtr> nodes,
                                                      Form form) const;

    // All the variables that its phases would see. `stage` need not exist.
    [[nodiscard]] Environ build_environment(const spec::NodePtr& node,
                                            const std::filesystem::path& stage,
                                            const BuildSettings& settings) const;

    // Runs their add_files_to_view in turn. `view` is JSON, as weft_worker/view.py reads it.
    void add_to_view(const std::vector<spec::NodePtr>& nodes, const std::string& view) const;

    // Writes the job into `stage`, and returns the command that builds it in a clean environment.
    [[nodiscard]] weft::Command build(const spec::NodePtr& node, const std::filesystem::path& stage,
                                      const BuildSettings& settings, const Fd& events) const;
    // The same, only to put the resources in place, and perhaps to patch.
    [[nodiscard]] weft::Command unpack(const spec::NodePtr& node,
                                       const std::filesystem::path& stage, bool patch,
                                       const Fd& events) const;
    // The same, for the stand-alone tests of an install.
    [[nodiscard]] weft::Command test(const spec::NodePtr& node, const std::filesystem::path& stage,
                                     const TestSettings& settings, const Fd& events) const;
    // The node whose job is in `stage`; null if there is none.
    static spec::NodePtr node_in(const std::filesystem::path& stage);
    // The events that this weft knows among `lines`.
    static std::vector<BuildEvent> read_events(std::string_view lines);

private:
    const recipe::Index& recipes_;
    const config::Packages& packages_;
    const store::Store& store_;
    config::BuildRules rules_;  // for builds and tests
};

// Those of `names`, each NAME or NAMESPACE.NAME, that have stand-alone tests. It runs their
// recipes.
[[nodiscard]] std::vector<std::string> recipes_with_tests(const recipe::Index& recipes,
                                                          const std::vector<std::string>& names);

}  // namespace weft::build
