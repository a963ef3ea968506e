#include "build/slurm/executor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "base/error.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "build/excerpt.hpp"
#include "build/fetch.hpp"
#include "store/locks.hpp"

namespace weft::build::slurm {
namespace {

using namespace std::chrono_literals;

constexpr auto between_rounds = 100ms;  // so at most ten jobs a second
constexpr auto between_looks = 1s;      // at a lock, or a log
constexpr auto gathering_time = 1s;     // for which a small package waits for others' downloads

bool is_cacheable(const source::Source& source) {
    return !(source.git.empty() ? source.checksum : source.commit).empty();
}

bool has_hung_up() {
    sigset_t pending;
    return ::sigpending(&pending) == 0 && sigismember(&pending, SIGHUP) == 1;
}

void extend(std::vector<std::string>& list, const std::vector<std::string>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

void add_news(News& news, const News& more) {
    extend(news.phases, more.phases);
    extend(news.notes, more.notes);
    extend(news.warnings, more.warnings);
    if (!more.phases.empty() || !more.detail.empty()) news.detail = more.detail;
}

std::string how_it_ended(const Listed& job) {
    const std::string name = "Slurm job " + (job.id.number.empty() ? job.id.name : job.id.number);
    switch (job.fate()) {
        case Fate::cancelled:
            return name + " was cancelled";
        case Fate::out_of_time:
            return name + " reached its time limit";
        case Fate::out_of_memory:
            return name + " ran out of memory";
        default:
            return job.state.empty() ? name + " vanished"
                                     : fmt::format("{} was lost ({})", name, job.state);
    }
}

std::string remedy_for(Fate fate) {
    switch (fate) {
        case Fate::out_of_time:
            return "raise config:slurm:time, or config:slurm:cores";
        case Fate::out_of_memory:
            return memory_advice;
        case Fate::lost:
            return "compute nodes must see weft, the store and your settings at the same paths; "
                   "config:slurm:retries says how often to try again";
        default:
            return {};
    }
}

}  // namespace

class SlurmExecutor::Download final : public Fetch {
public:
    Download(const fs::path& program, const source::Job& job, Parcel& parcel)
        : Fetch(program, job), parcel_(parcel) {}

    News advance() override {
        News news = Fetch::advance();
        news.notes.clear();  // of commits, which the job tells again
        parcel_.is_fetched = news.done && !news.failure;
        parcel_.is_over |= news.failure.has_value();
        return news;
    }

private:
    Parcel& parcel_;
};

class SlurmExecutor::Delegated final : public Task {
public:
    Delegated(SlurmExecutor& executor, Parcel& parcel) : executor_(executor), parcel_(parcel) {
        parcel_.asked = Clock::now();
    }
    ~Delegated() override { parcel_.is_over = true; }

    [[nodiscard]] int poll_fd() const override { return -1; }
    News advance() override { return executor_.news_of(parcel_); }

private:
    SlurmExecutor& executor_;
    Parcel& parcel_;
};

SlurmExecutor::SlurmExecutor(const Plan& plan, const std::vector<spec::NodePtr>& nodes,
                             const Worker& worker, const store::Store& store,
                             const InstallOptions& options, LocalOptions local)
    : plan_(plan),
      store_(store),
      options_(options),
      local_(std::move(local)),
      settings_(options.slurm->settings),
      is_there_(plan.size()),
      batching_(plan, expect(plan, History(store.root(), options.upstreams)), settings_.cores),
      queue_(store, settings_, options.slurm->command, *this),
      mirror_(queue_.folder(), "sources") {
    sources_ = worker.sources(nodes);
    for (std::size_t i = 0; i < plan.size(); ++i) {
        if (sources_.contains(plan[i].node->hash)) parcels_[plan[i].node->hash].step = i;
    }
}

SlurmExecutor::~SlurmExecutor() {
    if (has_hung_up() || !queue_.cancel_all()) mirror_.release();
}

// What the cache does not keep, since no checksum or commit names it, goes to a mirror of its own.
std::unique_ptr<Task> SlurmExecutor::fetch(const spec::NodePtr& node) {
    Parcel& parcel = parcels_.at(node->hash);
    auto job = with_sources(local_.fetching, sources_.at(node->hash));
    parcel.is_fetched = job.sources.empty();
    if (parcel.is_fetched) return nullptr;
    for (auto& source : job.sources) source.destination.clear();
    if (!std::ranges::all_of(job.sources, is_cacheable)) {
        job.purpose = source::Purpose::mirror;
        job.mirror = mirror_.path();
    }
    return std::make_unique<Download>(local_.source_program, job, parcel);
}

std::unique_ptr<Task> SlurmExecutor::delegate(const spec::NodePtr& node) {
    return std::make_unique<Delegated>(*this, parcels_.at(node->hash));
}

std::unique_ptr<Task> SlurmExecutor::try_build(const spec::NodePtr& node, const FileLock&) {
    throw Error(node->name + " is not for the login node to build");
}

News SlurmExecutor::news_of(Parcel& parcel) {
    if (Clock::now() >= next_round_) {
        queue_.follow();
        submit_next();
        next_round_ = Clock::now() + between_rounds;
    }
    if (parcel.log && Clock::now() >= parcel.next_log) {
        parcel.news.output += parcel.log->read();
        parcel.next_log = Clock::now() + between_looks;
    }
    return std::exchange(parcel.news, {});
}

std::vector<Standing> SlurmExecutor::standings() {
    std::vector<Standing> standing(plan_.size(), Standing::unavailable);
    const auto in_jobs = queue_.open_hashes();
    for (auto& [hash, parcel] : parcels_) {
        if (parcel.is_installed) standing[parcel.step] = Standing::installed;
        if (parcel.is_over || !parcel.is_fetched || Clock::now() < parcel.next_look ||
            in_jobs.contains(hash))
            continue;
        standing[parcel.step] = parcel.asked ? Standing::ready : Standing::fetched;
        // The scheduler asks for a node only once all that it needs is there.
        for (const auto need : plan_[parcel.step].needs) {
            if (parcel.asked || plan_[need].action == Step::Action::keep) is_there_[need] = true;
            if (is_there_[need]) standing[need] = Standing::installed;
        }
    }
    return standing;
}

void SlurmExecutor::submit_next() {
    if (!queue_.has_room() || batching_.next(standings()).empty()) return;
    auto turn = queue_.try_take_turn();
    if (!turn) return;

    auto standing = standings();  // again, as the turn may have brought other wefts' jobs
    auto batch = batching_.next(standing);
    if (batch.empty() || should_wait_for_more(batch)) return;
    const auto drops_out = [&](std::size_t i) {
        if (is_left_to_us(parcels_.at(plan_[i].node->hash))) return false;
        standing[i] = Standing::unavailable;
        return true;
    };
    while (std::ranges::any_of(batch, drops_out)) batch = batching_.next(standing);
    if (batch.empty()) return;

    std::vector<spec::NodePtr> nodes;
    nodes.reserve(batch.size());
    for (const auto i : batch) nodes.push_back(plan_[i].node);
    queue_.submit(std::move(*turn), order_for(batch), nodes);
}

bool SlurmExecutor::should_wait_for_more(const std::vector<std::size_t>& batch) const {
    const Parcel& first = parcels_.at(plan_[batch.front()].node->hash);
    return batching_.is_small(first.step) && batch.size() < Batching::most_steps &&
           Clock::now() < *first.asked + gathering_time &&
           std::ranges::any_of(parcels_, [](const auto& each) {
               return !each.second.is_fetched && !each.second.is_over;
           });
}

// A job would only sit on its cores while another builds the node: someone else's weft, or a job
// that lives on, on a node that Slurm has lost touch with.
bool SlurmExecutor::is_left_to_us(Parcel& parcel) {
    const Step& step = plan_[parcel.step];
    if (!store::try_lock_to_make(store_, *step.node)) {
        parcel.news.phases.push_back(waiting_phase + store::who_makes(store_, *step.node));
        parcel.next_look = Clock::now() + between_looks;
        return false;
    }
    if (!step.replaces && has_by_now(store_, *step.node)) settle(parcel);
    return !parcel.is_over;
}

Order SlurmExecutor::order_for(const std::vector<std::size_t>& batch) const {
    Order order{.store = store_.root(),
                .mirror = mirror_.path(),
                .jobs = settings_.cores,
                .dirty = local_.dirty,
                .sandbox = local_.insists_on_sandbox,
                .keep_stage = local_.keep_stage,
                .keep_prefix = options_.keep_prefix,
                .restage = local_.restage,
                .require_checksum = local_.fetching.require_checksum,
                .allow_missing = options_.inspector.allow_missing};
    for (const auto i : batch) {
        const std::string& hash = plan_[i].node->hash;
        const auto stop = local_.stops.find(hash);
        order.items.push_back({.hash = hash,
                               .is_explicit = plan_[i].is_explicit,
                               .replaces = plan_[i].replaces,
                               .is_tested = local_.tested.contains(hash),
                               .stop = stop == local_.stops.end() ? Stop() : stop->second});
    }
    return order;
}

void SlurmExecutor::settle(Parcel& parcel, std::optional<Failure> failure) {
    if (!failure && parcel.news.stopped.empty()) {
        parcel.is_installed = has_by_now(store_, *plan_[parcel.step].node);
        if (!parcel.is_installed) {
            failure = {"its job installed it, but this host does not see that",
                       "all nodes must share the whole store, and NFS must not be mounted `nocto`"};
        }
    }
    if (parcel.log) parcel.news.output += parcel.log->read();  // before its folder goes
    parcel.is_over = parcel.news.done = true;
    parcel.news.failure = std::move(failure);
}

SlurmExecutor::Parcel* SlurmExecutor::open_parcel(const std::string& hash) {
    return wants(hash) ? &parcels_.at(hash) : nullptr;
}

bool SlurmExecutor::wants(const std::string& hash) const {
    const auto parcel = parcels_.find(hash);
    return parcel != parcels_.end() && !parcel->second.is_over;
}

void SlurmExecutor::on_entry(const Job& job, const Entry& entry) {
    has_worked_ = true;
    Parcel* parcel = open_parcel(entry.hash);
    if (parcel == nullptr) return;
    if (!parcel->log) parcel->log.emplace(job.folder.log(*plan_[parcel->step].node));
    add_news(parcel->news, entry.news);
    parcel->news.stopped = entry.news.stopped;
    if (entry.news.done) settle(*parcel, entry.news.failure);
}

// Notes and warnings are the job's, so they go with one node only: one that is being listened to.
void SlurmExecutor::on_news(const Job& job, const News& news) {
    Parcel* messenger = nullptr;
    for (const auto& hash : job.open) {
        Parcel* parcel = open_parcel(hash);
        if (parcel == nullptr) continue;
        if (!parcel->log) add_news(parcel->news, {.phases = news.phases, .detail = news.detail});
        if (messenger == nullptr || parcel->asked) messenger = parcel;
    }
    if (messenger != nullptr)
        add_news(messenger->news, {.notes = news.notes, .warnings = news.warnings});
}

void SlurmExecutor::on_refusal(const Job& job, const std::string& why) {
    const Failure failure{.message = "Slurm refused its job: " + why,
                          .hint =
                              "check partition, account, cores, time and options under "
                              "config:slurm",
                          .stops_all = !has_worked_};
    for (const auto& hash : job.open) {
        Parcel* parcel = open_parcel(hash);
        if (parcel == nullptr || !parcel->asked) continue;
        settle(*parcel, failure);
        if (failure.stops_all) return;  // once is enough to read it
    }
}

void SlurmExecutor::on_end(Job& job, const Listed& last_seen) {
    for (const auto& hash : job.open) {
        Parcel* parcel = open_parcel(hash);
        if (parcel == nullptr) continue;
        if (job.is_confirmed && parcel->asked) handle_loss(*parcel, job, last_seen);
        if (!parcel->is_over) parcel->log.reset();
    }
}

void SlurmExecutor::handle_loss(Parcel& parcel, Job& job, const Listed& last_seen) {
    const spec::Node& node = *plan_[parcel.step].node;
    // It may have been ended between the install and its entry in the journal.
    if (!plan_[parcel.step].replaces && has_by_now(store_, node)) return settle(parcel);
    const Fate fate = last_seen.fate();
    const std::string what = how_it_ended(last_seen);
    // A limit that a batch ran into may be enough for each of its packages.
    const bool was_crowded = job.size > 1 && fate != Fate::lost && fate != Fate::cancelled;
    if (was_crowded) {
        batching_.keep_apart(parcel.step);
        parcel.news.warnings.push_back(fmt::format("{}; {} gets a job to itself", what, node.name));
    } else if (fate == Fate::lost && parcel.losses++ < settings_.retries) {
        parcel.news.warnings.push_back(fmt::format("{}; trying {} again", what, node.name));
    } else {
        const fs::path log = parcel.log ? job.folder.log(node) : job.folder.output();
        Failure failure{what, remedy_for(fate)};
        if (fate == Fate::lost) failure.message += fmt::format(", on try {}", parcel.losses);
        if (const auto text = read_file_if_exists(log)) {
            failure.excerpt = render(excerpt(*text));
            failure.log = log;
            job.has_failure = true;
        }
        settle(parcel, std::move(failure));
    }
}

}  // namespace weft::build::slurm
