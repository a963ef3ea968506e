#include "cli/solving/apart.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <unordered_map>
#include <unordered_set>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "store/codec.hpp"

namespace weft::cli {
namespace {

struct Record {
    enum class Kind : std::uint32_t { node, root, warning, not_at_hand };

    Kind kind;
    std::uint32_t size;    // of the bytes that follow
    std::size_t root = 0;  // its place among the roots
    store::Key key = 0;
};

struct Tally {
    std::atomic<std::size_t> taken;
};

class Reporter {
public:
    void add(Record record, std::string_view bytes = {}) {
        record.size = static_cast<std::uint32_t>(bytes.size());
        bytes_.append(reinterpret_cast<const char*>(&record), sizeof record).append(bytes);
    }

    void add_root(std::size_t place, const spec::NodePtr& root) {
        for (const spec::NodePtr& node : spec::postorder({root})) {
            if (sent_.insert(store::key_of(node->hash)).second)
                add({.kind = Record::Kind::node}, store::encode(*node));
        }
        add({.kind = Record::Kind::root, .root = place, .key = store::key_of(root->hash)});
    }

    [[nodiscard]] std::string_view bytes() const { return bytes_; }

private:
    std::string bytes_;
    std::unordered_set<store::Key> sent_;
};

void read_report(std::string_view bytes, std::unordered_map<store::Key, spec::NodePtr>& nodes,
                 Solver& solver, SolvedApart& solved) {
    while (!bytes.empty()) {
        Record record{};
        std::memcpy(&record, bytes.data(), sizeof record);
        const std::string_view content = bytes.substr(sizeof record, record.size);
        bytes.remove_prefix(sizeof record + record.size);
        if (record.kind == Record::Kind::root) {
            solved.nodes[record.root] = nodes.at(record.key);
        } else if (record.kind == Record::Kind::warning) {
            solved.warnings.emplace_back(content);
        } else if (record.kind == Record::Kind::not_at_hand) {
            solver.note_not_at_hand(*nodes.at(record.key));
        } else {
            const auto node = store::decode(content, [&](store::Key key) { return nodes.at(key); });
            nodes.try_emplace(store::key_of(node->hash), node);
        }
    }
}

}  // namespace

SolvedApart solve_apart(
    Solver& solver, const std::vector<spec::Spec>& roots, int jobs,
    const std::function<std::vector<std::string>(const solve::Solution&)>& remarks) {
    void* const shared =
        ::mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throw_errno("cannot share memory with the solvers");
    const std::unique_ptr<Tally, void (*)(Tally*)> tally(
        new (shared) Tally(), [](Tally* each) { ::munmap(each, sizeof(Tally)); });

    // Whatever goes wrong with a root, the caller meets it again by solving that one itself.
    const auto work = [&](Progress* progress) {
        Reporter reporter;
        solver.problem().explains = false;
        for (std::size_t i = 0; (i = tally->taken++) < roots.size();) {
            if (progress != nullptr) progress->set(i);
            try {
                const solve::Solution solution = solver.attempt({roots[i]});
                if (solution.roots.empty()) continue;
                reporter.add_root(i, solution.roots.front());
                for (const spec::NodePtr& node : solution.not_at_hand)
                    reporter.add(
                        {.kind = Record::Kind::not_at_hand, .key = store::key_of(node->hash)});
                for (const std::string& remark : remarks(solution))
                    reporter.add({.kind = Record::Kind::warning}, remark);
            } catch (const Error&) {
                continue;
            }
        }
        return reporter;
    };

    // The first query indexes an upstream of Spack's, which each fork would otherwise do at once.
    if (!roots.empty()) solver.problem().installed(roots.front().name);

    const TempDir reports;
    std::vector<pid_t> workers;
    std::fflush(nullptr);
    while (std::ssize(workers) + 1 < std::min<std::ptrdiff_t>(jobs, std::ssize(roots))) {
        const pid_t pid = ::fork();
        if (pid < 0) break;  // fewer will do
        if (pid > 0) {
            workers.push_back(pid);
            continue;
        }
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        try {
            solver.reconnect();
            write_file(reports.path() / std::to_string(::getpid()), work(nullptr).bytes());
        } catch (const std::exception&) {
            ::_exit(1);
        }
        ::_exit(0);
    }

    SolvedApart solved{std::vector<spec::NodePtr>(roots.size())};
    std::unordered_map<store::Key, spec::NodePtr> nodes;
    Progress progress("Solving", roots.size());
    read_report(work(&progress).bytes(), nodes, solver, solved);
    for (const pid_t pid : workers) {
        ::waitpid(pid, nullptr, 0);
        if (const auto report = read_file_if_exists(reports.path() / std::to_string(pid)))
            read_report(*report, nodes, solver, solved);
    }
    return solved;
}

}  // namespace weft::cli
