// The executor that builds on this host, under one jobserver.
#pragma once

#include <functional>
#include <set>

#include "build/executor.hpp"
#include "build/inspector.hpp"
#include "build/jobserver.hpp"
#include "build/launcher.hpp"
#include "build/sandbox.hpp"
#include "build/worker.hpp"

namespace weft::build {

struct LocalOptions {
    int jobs = 1;
    std::vector<std::filesystem::path> stage_roots;  // the first that will do is used
    bool keep_stage = false;  // after a build that succeeds; a failed one always keeps its stage
    bool restage = true;      // false goes on in a stage that an earlier command left
    bool dirty = false;
    bool insists_on_sandbox = false;  // whatever `sandbox` says, and with no network
    config::Sandbox sandbox;
    bool skip_patch = false;            // in a developer's folder
    std::map<std::string, Stop> stops;  // by hash
    std::set<std::string> tested;       // the hashes of the nodes whose builds run their tests
    std::filesystem::path source_program;
    source::Job fetching;  // where and how to fetch; its sources are left empty
    // Empty for none. Asked only if there is something to build.
    std::function<std::filesystem::path()> find_ccache;
};

class LocalExecutor final : public Executor {
public:
    // Asks the recipes of `nodes`, all that will be built, what their sources are.
    LocalExecutor(const std::vector<spec::NodePtr>& nodes, const Worker& worker,
                  const store::Store& store, const Inspector& inspector, LocalOptions options);

    // Only fills the download cache. Unpacking waits for the build, when the node's lock is held
    // and the stage is about to be used.
    std::unique_ptr<Task> fetch(const spec::NodePtr& node) override;
    std::unique_ptr<Task> try_build(const spec::NodePtr& node, const FileLock& lock) override;
    [[nodiscard]] int room_fd() const override { return jobserver_.poll_fd(); }
    [[nodiscard]] Slots slots() const override { return {.each = jobserver_.jobs()}; }
    [[nodiscard]] std::optional<int> busy_slots() const override { return jobserver_.taken(); }

private:
    class Build;

    [[nodiscard]] source::Job sources_of(const spec::Node& node) const;

    const Worker& worker_;
    const store::Store& store_;
    const Inspector& inspector_;
    LocalOptions options_;
    Jobserver jobserver_;
    Launcher launcher_;
    std::optional<Sandbox> sandbox_;
    std::filesystem::path ccache_;
    std::filesystem::path stage_root_;
    std::map<std::string, Worker::Sources> sources_;
};

}  // namespace weft::build
