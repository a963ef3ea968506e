#include "build/local.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>

#include <future>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/terminal.hpp"
#include "build/develop.hpp"
#include "build/excerpt.hpp"
#include "build/fetch.hpp"
#include "build/line_reader.hpp"
#include "build/recipe_record.hpp"
#include "build/stage.hpp"
#include "store/layout.hpp"
#include "store/manifest.hpp"
#include "store/replacing.hpp"

namespace weft::build {

// Unpacks, runs the worker, has the result inspected, copies what is worth keeping from the stage
// to the prefix, and seals that.
class LocalExecutor::Build final : public Task {
public:
    Build(LocalExecutor& executor, spec::NodePtr node, Jobserver::Token slot, int lock_fd)
        : executor_(executor),
          node_(std::move(node)),
          slot_(std::move(slot)),
          lock_fd_(lock_fd),
          stage_(executor.stage_root_, executor.store_, *node_) {
        auto job = executor.sources_of(*node_);
        stage_.hold();
        // What a developer's last build compiled stays, so that this one does only what changed.
        if (!is_developed() && (executor.options_.restage || !stage_.is_unpacked())) stage_.empty();
        if (stage_.is_unpacked()) job.sources.clear();
        stage_.receive(job.sources);
        if (job.sources.empty()) {
            start_worker();
        } else {
            unpacker_.emplace(executor.options_.source_program, job);
        }
    }

    [[nodiscard]] int poll_fd() const override {
        if (finishing_.valid()) return finished_.get();
        return keeper_ ? keeper_->poll_fd() : unpacker_->poll_fd();
    }

    void stop() override {
        if (keeper_) keeper_->stop();
    }

    News advance() override {
        if (finishing_.valid()) return follow_finisher();
        return keeper_ ? follow_worker() : follow_unpacker();
    }

private:
    [[nodiscard]] bool is_developed() const { return develop_folder(*node_).has_value(); }

    [[nodiscard]] Worker::BuildSettings settings() const {
        const LocalOptions& options = executor_.options_;
        const auto stop = options.stops.find(node_->hash);
        return {.jobs = executor_.jobserver_.jobs(),
                .dirty = options.dirty,
                .run_tests = options.tested.contains(node_->hash),
                .skip_patch = options.skip_patch && is_developed(),
                .stop = stop == options.stops.end() ? Stop() : stop->second};
    }

    News follow_unpacker() {
        auto news = unpacker_->advance();
        if (!std::exchange(announced_, true)) news.phases.emplace_back("unpack");
        if (news.failure) {
            if (!is_developed()) stage_.remove();
        } else if (news.done) {
            news.done = false;
            start_worker();
        }
        return news;
    }

    void start_worker() {
        stage_.note_unpacked();
        const store::Store& store = executor_.store_;
        if (store.has(*node_)) store.replacement(*node_).set_aside();
        store.make_prefix(*node_);
        const Fd log = open_file(stage_.log(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
        Pipe events = Pipe::open();
        auto command = executor_.worker_.build(node_, stage_.path, settings(), events.write);
        command.out = command.err = log.get();
        executor_.jobserver_.share_with(command);
        if (!executor_.ccache_.empty()) (*command.env)["SPACK_CCACHE_BINARY"] = executor_.ccache_;
        if (executor_.sandbox_) executor_.sandbox_->confine(command, node_, stage_.path);
        keeper_.emplace(executor_.launcher_, command, lock_fd_, *slot_);
        events_ = LineReader(std::move(events.read));
        output_ = LineReader(open_to_read(stage_.log()));
    }

    News follow_worker() {
        const auto status = keeper_->try_wait();  // first, so that no last word is missed
        News news{.output = output_.read(), .done = status.has_value()};
        for (auto& event : Worker::read_events(events_.read())) {
            if (auto* phase = std::get_if<PhaseBegan>(&event)) {
                news.phases.push_back(phase_ = phase->name);
            } else if (auto* complaint = std::get_if<RecipeFailed>(&event)) {
                complaint_ = std::move(*complaint);
            } else if (const auto* stop = std::get_if<BuildStopped>(&event)) {
                stopped_ = fmt::format("stopped {}, in {}", stop->where, stage_.path.string());
            } else if (auto* warning = std::get_if<BuildWarned>(&event)) {
                news.warnings.push_back(std::move(warning->message));
            }
        }
        if (!status) return news;
        if (!status->ok()) {
            news.failure = explain(*status);
        } else if (!stopped_.empty()) {
            news.stopped = stopped_;
        } else {
            if (executor_.inspector_.knows(*node_)) news.phases.emplace_back("inspect");
            news.done = false;
            start_finisher();
        }
        return news;
    }

    // On a thread, since it reads the whole prefix. Its end closes a pipe, which can be polled.
    void start_finisher() {
        Pipe pipe = Pipe::open();
        finished_ = std::move(pipe.read);
        finishing_ = std::async(std::launch::async, [this, end = std::move(pipe.write)]() mutable {
            const Fd closed_on_return = std::move(end);
            return finish();
        });
    }

    [[nodiscard]] News finish() const {
        const Inspector& inspector = executor_.inspector_;
        News news =
            inspector.knows(*node_) ? inspector.inspect(node_, stage_.log()) : News{.done = true};
        if (news.failure) return news;
        keep_records();
        note_develop_files(*node_, executor_.store_);
        inspector.record_footing(node_, news);
        store::seal(executor_.store_.prefix(*node_));
        return news;
    }

    News follow_finisher() {
        if (pollfd watched{finished_.get(), POLLIN, 0}; ::poll(&watched, 1, 0) <= 0) return {};
        News news = finishing_.get();
        if (news.failure) return news;
        news.usage = keeper_->usage();
        if (!executor_.options_.keep_stage && !is_developed()) remove_stage(news);
        return news;
    }

    [[nodiscard]] Failure explain(const ExitStatus& status) const {
        const auto why =
            complaint_.value_or(RecipeFailed{"the build ended with " + status.str(), true});
        Failure failure{phase_.empty() ? why.message
                                       : fmt::format("in {}: {}", phase_, why.message)};
        if (why.in_command) {
            const MappedFile log(stage_.log());
            // The worker ends the log with the message that is shown anyway.
            const auto end = complaint_ ? log.bytes().rfind("==> Error: ") : std::string::npos;
            const auto output = log.bytes().substr(0, end);
            const auto lines = excerpt(output);
            failure.message = with_brief_command(failure.message, output, lines);
            failure.excerpt = render(lines);
        }
        failure.log = stage_.log();
        return failure;
    }

    void keep_records() const {
        const auto metadata = executor_.store_.metadata(*node_);
        for (const auto& file :
             {stage_.log(), stage_.path / "spack-build-env.txt",
              stage_.path / store::run_environment_file, stage_.path / recipe_record_file}) {
            if (const auto record = MappedFile::open_if_exists(file)) {
                write_file(metadata / file.filename(), record->bytes());
            }
        }
        if (unpacker_ && !unpacker_->commits().empty()) {
            const nlohmann::json record{{"version", 1}, {"commits", unpacker_->commits()}};
            write_file(metadata / "commits.json", record.dump(2) + "\n");
        }
    }

    // A good build is not lost for this. On NFS, any open file in the stage is enough to prevent
    // it.
    void remove_stage(News& news) {
        output_ = {};
        try {
            stage_.remove();
        } catch (const Error& error) {
            news.warnings.emplace_back(error.what());
        }
    }

    LocalExecutor& executor_;
    spec::NodePtr node_;
    Jobserver::Token slot_;  // declared before the processes, so given back after they end
    int lock_fd_;
    Stage stage_;
    std::optional<Fetch> unpacker_;
    std::optional<Launcher::Run> keeper_;
    LineReader events_;
    LineReader output_;
    bool announced_ = false;
    std::string phase_;
    std::string stopped_;
    std::optional<RecipeFailed> complaint_;
    Fd finished_;
    std::future<News> finishing_;  // last, so that its thread ends first
};

LocalExecutor::LocalExecutor(const std::vector<spec::NodePtr>& nodes, const Worker& worker,
                             const store::Store& store, const Inspector& inspector,
                             LocalOptions options)
    : worker_(worker),
      store_(store),
      inspector_(inspector),
      options_(std::move(options)),
      jobserver_(options_.jobs) {
    if (nodes.empty()) return;
    config::Sandbox& limits = options_.sandbox;
    limits.allow_network &= !options_.insists_on_sandbox;
    try {
        if (limits.enable || options_.insists_on_sandbox)
            sandbox_.emplace(limits, Layout::of_this_program(), store);
    } catch (const Error& error) {
        // The setting may have been written for Spack, whose sandbox needs other things.
        if (options_.insists_on_sandbox) throw;
        warn(fmt::format("building without config:sandbox: {}", error.what()));
    }
    if (!sandbox_ && options_.find_ccache) ccache_ = options_.find_ccache();
    stage_root_ = choose_stage_root(options_.stage_roots);
    sources_ = worker.sources(nodes);
}

std::unique_ptr<Task> LocalExecutor::fetch(const spec::NodePtr& node) {
    auto job = sources_of(*node);
    // Ahead of the build, only files that have a checksum are fetched.
    std::erase_if(job.sources, [&](const auto& source) {
        return !source.git.empty() || (source.checksum.empty() && !job.require_checksum);
    });
    if (job.sources.empty()) return nullptr;
    for (auto& source : job.sources) source.destination.clear();
    return std::make_unique<Fetch>(options_.source_program, job);
}

std::unique_ptr<Task> LocalExecutor::try_build(const spec::NodePtr& node, const FileLock& lock) {
    auto slot = jobserver_.try_take();
    if (!slot) return nullptr;
    return std::make_unique<Build>(*this, node, std::move(slot), lock.fd());
}

source::Job LocalExecutor::sources_of(const spec::Node& node) const {
    return with_sources(options_.fetching, sources_.at(node.hash));
}

}  // namespace weft::build
