// The login node's half: the jobs that build a plan's nodes, whichever weft submitted them.
//
// Progress comes from their journals. The controller is asked only to learn of jobs that ended
// without a word: with one squeue for all, ever more rarely, and one command at a time.
#pragma once

#include <chrono>
#include <list>
#include <set>

#include "base/lock.hpp"
#include "build/shared_files.hpp"
#include "build/slurm/controller.hpp"
#include "build/slurm/job_folder.hpp"

namespace weft::build::slurm {

using Clock = std::chrono::steady_clock;

struct Job {
    JobFolder folder;
    JobId id;
    Tail journal;
    std::size_t size = 0;        // of its order
    std::set<std::string> open;  // the hashes that have no verdict
    bool is_confirmed = false;   // Slurm was seen to have it; else it may be an old folder
    bool has_failure = false;    // so its folder, with the log, is kept
};

class Queue {
public:
    class Listener {
    public:
        virtual ~Listener() = default;

        [[nodiscard]] virtual bool wants(const std::string& hash) const = 0;
        virtual void on_entry(const Job& job, const Entry& entry) = 0;
        // Those below are about the job's open nodes.
        virtual void on_news(const Job& job, const News& news) = 0;
        virtual void on_refusal(const Job& job, const std::string& why) = 0;
        virtual void on_end(Job& job, const Listed& last_seen) = 0;
    };

    // `command` runs a job, given its folder.
    Queue(const store::Store& store, config::Slurm settings, std::vector<std::string> command,
          Listener& listener);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] std::set<std::string_view> open_hashes() const;
    [[nodiscard]] bool has_room() const;  // for another job, right now

    // Reads the journals, and talks to Slurm, if it is time to.
    void follow();

    // Other wefts submit nothing during a turn, which begins by attaching to their jobs.
    struct Turn {
        FileLock lock;
    };
    [[nodiscard]] std::optional<Turn> try_take_turn();  // nothing without room
    void submit(Turn turn, const Order& order, const std::vector<spec::NodePtr>& nodes);

    // Cancels the jobs that no other weft follows, and forgets all. False if any may go on.
    bool cancel_all();

private:
    // A pause that doubles each time, up to the setting.
    struct Backoff {
        Clock::time_point next;
        std::chrono::seconds pause{0};

        void extend(int most_seconds);
    };

    void attach_to_others();
    Job& add(const JobFolder& folder, const Order& order);
    void read_journals();
    void hear_sbatch(const Captured& answer);
    void hear_squeue(const Captured& answer);
    void see_alive(Job& job, const Listed& listed);
    void complain(const Job& job, const std::string& message);
    void ask_soon();
    bool is_last_follower(const Job& job);
    void tidy_up(const Job& job);

    std::filesystem::path folder_;
    config::Slurm settings_;
    std::vector<std::string> command_;
    Listener& listener_;
    std::list<Job> jobs_;
    std::set<std::filesystem::path> known_;  // folders that need no second look
    FileLock following_;                     // a shared byte for each job

    std::optional<Turn> turn_;  // while `call_` is the sbatch of the last job
    std::optional<Call> call_;
    std::set<std::string> complaints_;
    Clock::time_point next_reading_;
    Clock::time_point last_squeue_;
    Backoff squeue_;
    Backoff sbatch_;
};

}  // namespace weft::build::slurm
