#include "build/slurm/queue.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/terminal.hpp"
#include "store/layout.hpp"

namespace weft::build::slurm {
namespace {

using namespace std::chrono_literals;

constexpr auto least_pause = 2s;
constexpr auto reading_period = 200ms;  // at least; and for each job:
constexpr auto reading_share = 20ms;
constexpr std::chrono::weeks shelf_life(2);

// One for each user, since nobody may cancel another's jobs, or even see them.
fs::path jobs_folder(const store::Store& store) {
    fs::path folder = store.root() / store::own_folder / fmt::format("jobs-{}", ::getuid());
    if (::mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST)
        throw_errno("cannot make " + folder.string());
    // Whoever can write an order can have this user build anything.
    if (struct stat status{}; ::lstat(folder.c_str(), &status) != 0 || status.st_uid != ::getuid())
        throw Error(folder.string() + " belongs to another user", "have it removed");
    return folder;
}

// Of the file `lock`. Byte 0 is the turn to submit, and byte 1 is nobody's.
ByteRange byte_of(const Job& job) {
    return {2 + std::stoll(hex(sha256(job.id.name)).substr(0, 12), nullptr, 16), 1};
}

void discard(const fs::path& folder) {
    std::error_code ignored;  // it goes with age, then
    fs::remove_all(folder, ignored);
}

bool is_stale(const fs::directory_entry& entry) {
    std::error_code code;
    const auto time = entry.last_write_time(code);
    return !code && fs::file_time_type::clock::now() - time > shelf_life;
}

}  // namespace

void Queue::Backoff::extend(int most_seconds) {
    pause = std::min(std::max(2 * pause, least_pause), std::chrono::seconds(most_seconds));
    next = Clock::now() + pause;
}

Queue::Queue(const store::Store& store, config::Slurm settings, std::vector<std::string> command,
             Listener& listener)
    : folder_(jobs_folder(store)),
      settings_(std::move(settings)),
      command_(std::move(command)),
      listener_(listener),
      following_(FileLock::acquire(folder_ / "lock", LockMode::shared, {1, 1})) {
    squeue_.extend(settings_.poll_interval);
}

std::set<std::string_view> Queue::open_hashes() const {
    std::set<std::string_view> hashes;
    for (const Job& job : jobs_) hashes.insert(job.open.begin(), job.open.end());
    return hashes;
}

bool Queue::has_room() const {
    return !call_ && Clock::now() >= sbatch_.next && std::ssize(jobs_) < settings_.max_jobs;
}

void Queue::follow() {
    if (const auto answer = call_ ? call_->try_finish() : std::nullopt) {
        call_.reset();
        if (std::exchange(turn_, {})) {
            hear_sbatch(*answer);
        } else {
            hear_squeue(*answer);
        }
    }
    if (Clock::now() >= next_reading_) read_journals();
    if (!call_ && !jobs_.empty() && Clock::now() >= squeue_.next) call_.emplace(list_jobs());
}

std::optional<Queue::Turn> Queue::try_take_turn() {
    if (!has_room()) return {};
    auto lock = FileLock::try_acquire(folder_ / "lock", LockMode::exclusive, {0, 1});
    if (!lock) return {};
    attach_to_others();
    if (!has_room()) return {};
    return Turn{std::move(*lock)};
}

// Whether such a job is still alive is for the next squeue to say.
void Queue::attach_to_others() {
    for (const auto& entry : fs::directory_iterator(folder_)) {
        if (entry.path().filename() == "lock" || !known_.insert(entry.path()).second) continue;
        const JobFolder folder{entry.path()};
        std::optional<Order> order;
        try {
            order = folder.read_order();
        } catch (const Error&) {
            continue;  // a newer weft's: the store's locks still keep the builds apart
        }
        if (is_stale(entry)) discard(folder.path);
        if (!order || !fs::exists(folder.path)) continue;

        // A verdict from before now is old news: a build that failed then is tried again.
        Job& job = add(folder, *order);
        std::vector<Entry> story = entries_in(job.journal.read());
        for (const auto& [hash, news] : story) {
            if (news.done) job.open.erase(hash);
            job.has_failure |= news.failure.has_value();
        }
        const bool has_ended = !story.empty() && story.back().hash.empty();
        if (job.open.empty()) tidy_up(job);
        if (has_ended ||
            std::ranges::none_of(job.open, [&](auto& hash) { return listener_.wants(hash); })) {
            jobs_.pop_back();
            continue;
        }
        std::ignore = following_.try_extend(byte_of(job), LockMode::shared);
        listener_.on_news(job, {.phases = {queued_phase}});
        for (const Entry& each : story) {
            if (job.open.contains(each.hash)) listener_.on_entry(job, each);
        }
        ask_soon();
    }
}

Job& Queue::add(const JobFolder& folder, const Order& order) {
    jobs_.push_back({folder, {folder.path.filename()}, Tail(folder.journal()), order.items.size()});
    for (const Order::Item& item : order.items) jobs_.back().open.insert(item.hash);
    return jobs_.back();
}

void Queue::submit(Turn turn, const Order& order, const std::vector<spec::NodePtr>& nodes) {
    const auto others = nodes.size() > 1 ? fmt::format("+{}", nodes.size() - 1) : "";
    TempDir draft(folder_, fmt::format("weft-{}{}", nodes.front()->name, others));
    const JobFolder folder{draft.path()};
    folder.write(order, nodes);
    auto command = command_;
    command.push_back(folder.path);
    call_.emplace(
        slurm::submit(settings_, folder.path.filename(), command, folder.output(), turn.lock.fd()));
    turn_ = std::move(turn);
    known_.insert(draft.release());
    const Job& job = add(folder, order);
    std::ignore = following_.try_extend(byte_of(job), LockMode::shared);
    listener_.on_news(job, {.phases = {queued_phase}});
}

void Queue::hear_sbatch(const Captured& answer) {
    Job& job = jobs_.back();
    if (answer.status.ok()) {
        job.id.number = job_number_in(answer);
        job.is_confirmed = true;
        sbatch_ = {};
        listener_.on_news(job, {.detail = "job " + job.id.number});
    } else if (is_passing(answer)) {
        // The controller may have taken it all the same, so it stays until squeue has been asked.
        complain(job, "Slurm takes no job just now, so weft waits: " + complaint_in(answer));
        sbatch_.extend(settings_.poll_interval);
        squeue_.next = std::min(squeue_.next, sbatch_.next);
    } else {
        listener_.on_refusal(job, complaint_in(answer));
        discard(job.folder.path);
        jobs_.pop_back();
    }
}

void Queue::read_journals() {
    next_reading_ = Clock::now() + std::max(reading_period, reading_share * std::ssize(jobs_));
    std::erase_if(jobs_, [&](Job& job) {
        if (turn_ && &job == &jobs_.back()) return false;  // sbatch has yet to answer
        for (const Entry& entry : entries_in(job.journal.read())) {
            if (entry.hash.empty()) ask_soon();  // why it ends with nodes left
            if (!job.open.contains(entry.hash)) continue;
            if (entry.news.done) job.open.erase(entry.hash);
            job.has_failure |= entry.news.failure.has_value();
            listener_.on_entry(job, entry);
            if (job.open.empty()) break;
        }
        if (job.open.empty()) tidy_up(job);
        return job.open.empty();
    });
}

void Queue::hear_squeue(const Captured& answer) {
    last_squeue_ = Clock::now();
    squeue_.extend(settings_.poll_interval);
    read_journals();  // a job that has ended has said its last word by now
    if (!answer.status.ok()) {
        if (!jobs_.empty())
            complain(jobs_.front(), "squeue failed, so weft asks later: " + complaint_in(answer));
        return;
    }
    const auto list = jobs_in(answer);
    for (auto job = jobs_.begin(); job != jobs_.end();) {
        const auto found = std::ranges::find_if(list, [&](const Listed& each) {
            return each.id.name == job->id.name || each.id.number == job->id.number;
        });
        const Listed listed = found != list.end() ? *found : Listed{job->id};
        if (listed.fate() == Fate::alive) {
            see_alive(*job++, listed);
            continue;
        }
        std::list<Job> ended;
        ended.splice(ended.end(), jobs_, job++);
        listener_.on_end(ended.front(), listed);
        tidy_up(ended.front());
    }
}

void Queue::see_alive(Job& job, const Listed& listed) {
    job.id.number = listed.id.number;
    if (!std::exchange(job.is_confirmed, true))
        listener_.on_news(job, {.notes = {"attached to Slurm job " + job.id.number}});
    if (listed.state != "PENDING") return;
    listener_.on_news(job, {.detail = fmt::format("job {} ({})", job.id.number, listed.reason)});
    if (listed.is_stuck()) {
        complain(job, fmt::format("Slurm holds a job back for the reason {}, which waiting may not "
                                  "cure; see config:slurm",
                                  listed.reason));
    }
}

void Queue::complain(const Job& job, const std::string& message) {
    if (complaints_.insert(message).second) listener_.on_news(job, {.warnings = {message}});
}

void Queue::ask_soon() {
    squeue_.next = std::min(squeue_.next, last_squeue_ + least_pause);
    squeue_.pause = {};
}

bool Queue::is_last_follower(const Job& job) {
    return following_.try_extend(byte_of(job), LockMode::exclusive);
}

void Queue::tidy_up(const Job& job) {
    if (!job.has_failure && is_last_follower(job)) discard(job.folder.path);
}

bool Queue::cancel_all() {
    call_.reset();
    turn_.reset();
    auto jobs = std::exchange(jobs_, {});
    const bool are_all_ours =
        jobs.remove_if([&](auto& job) { return !is_last_follower(job); }) == 0;
    std::vector<JobId> ids;
    for (const Job& job : jobs) ids.push_back(job.id);
    try {
        cancel(ids);
    } catch (const Error& error) {
        warn(fmt::format("cannot cancel the Slurm jobs, which may go on: {}", error.what()));
        return false;
    }
    for (const Job& job : jobs) tidy_up(job);
    return are_all_ours;
}

}  // namespace weft::build::slurm
