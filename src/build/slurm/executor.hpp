// The executor that downloads on this host and has Slurm jobs do the building.
#pragma once

#include "base/file.hpp"
#include "build/install.hpp"
#include "build/slurm/batching.hpp"
#include "build/slurm/queue.hpp"

namespace weft::build::slurm {

class SlurmExecutor final : public Executor, Queue::Listener {
public:
    // `nodes` are those of the plan's builds that it may be asked for.
    SlurmExecutor(const Plan& plan, const std::vector<spec::NodePtr>& nodes, const Worker& worker,
                  const store::Store& store, const InstallOptions& options, LocalOptions local);
    // Cancels the jobs that are left, unless it is only the terminal that has gone.
    ~SlurmExecutor() override;

    // Brings every source, so that a job needs no network.
    std::unique_ptr<Task> fetch(const spec::NodePtr& node) override;
    std::unique_ptr<Task> delegate(const spec::NodePtr& node) override;
    std::unique_ptr<Task> try_build(const spec::NodePtr& node, const FileLock& lock) override;
    [[nodiscard]] int room_fd() const override { return -1; }
    [[nodiscard]] Slots slots() const override { return {settings_.max_jobs, settings_.cores}; }

private:
    class Download;
    class Delegated;

    // A node to build. It may be in a job, and even done, before the scheduler asks for it.
    struct Parcel {
        std::size_t step = 0;
        bool is_fetched = false;
        std::optional<Clock::time_point> asked;
        Clock::time_point next_look;  // at its lock, which another weft holds
        int losses = 0;
        std::optional<Tail> log;
        Clock::time_point next_log;
        News news;  // that the scheduler has yet to hear
        bool is_over = false;
        bool is_installed = false;
    };

    News news_of(Parcel& parcel);
    void submit_next();
    std::vector<Standing> standings();
    bool is_left_to_us(Parcel& parcel);
    [[nodiscard]] bool should_wait_for_more(const std::vector<std::size_t>& batch) const;
    [[nodiscard]] Order order_for(const std::vector<std::size_t>& batch) const;
    void settle(Parcel& parcel, std::optional<Failure> failure = {});
    void handle_loss(Parcel& parcel, Job& job, const Listed& last_seen);
    Parcel* open_parcel(const std::string& hash);

    [[nodiscard]] bool wants(const std::string& hash) const override;
    void on_entry(const Job& job, const Entry& entry) override;
    void on_news(const Job& job, const News& news) override;
    void on_refusal(const Job& job, const std::string& why) override;
    void on_end(Job& job, const Listed& last_seen) override;

    const Plan& plan_;
    const store::Store& store_;
    const InstallOptions& options_;
    LocalOptions local_;
    const config::Slurm& settings_;
    std::map<std::string, Worker::Sources> sources_;
    std::map<std::string, Parcel> parcels_;  // by hash
    std::vector<bool> is_there_;             // by step, for those that are no parcel
    Batching batching_;
    Queue queue_;
    TempDir mirror_;
    Clock::time_point next_round_;
    bool has_worked_ = false;  // a job of these settings was heard from
};

}  // namespace weft::build::slurm
