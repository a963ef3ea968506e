#include "solve/formula.hpp"

#include <algorithm>
#include <cadical.hpp>

namespace weft::solve {
namespace {

struct ConflictCounter final : CaDiCaL::Learner {
    bool learning(int /*size*/) override {
        ++count;
        return false;
    }
    void learn(int /*lit*/) override {}

    std::size_t count = 0;
};

}  // namespace

Formula::Formula() : solver_(std::make_unique<CaDiCaL::Solver>()) {
    // These formulas are easy and solved many times over: preprocessing never pays for itself.
    solver_->configure("plain");
    solver_->set("lucky", 0);
    solver_->set("walk", 0);
    solver_->set("quiet", 1);
    solver_->set("profile", 0);
    guesses_.values_ = {0, 1};
    size_.variables = 1;
    solver_->add(yes.code);
    solver_->add(0);
}

Formula::~Formula() = default;

Lit Formula::fresh(bool guess) {
    const Lit lit{static_cast<int>(++size_.variables)};
    guesses_.values_.push_back(static_cast<char>(guess));
    unannounced_.push_back(lit);
    return lit;
}

void Formula::expect(Lit lit) {
    if (lit == no || guess(lit)) return;
    guesses_.values_[lit.variable()] = static_cast<char>(lit.code > 0);
    unannounced_.push_back(lit);
}

void Formula::expect(const Assignment& assignment) {
    for (int code = 2; code < static_cast<int>(assignment.values_.size()); ++code) {
        expect(assignment[Lit{code}] ? Lit{code} : ~Lit{code});
    }
}

void Formula::add(std::span<const Lit> clause) {
    if (std::ranges::find(clause, yes) != clause.end()) return;
    for (const Lit lit : clause) {
        if (lit != no) solver_->add(lit.code);
    }
    solver_->add(0);
    ++size_.clauses;
}

void Formula::imply_any(Lit condition, std::span<const Lit> consequences) {
    scratch_.assign(consequences.begin(), consequences.end());
    scratch_.push_back(~condition);
    add(scratch_);
}

void Formula::forbid(std::span<const Lit> together) {
    scratch_.clear();
    for (const Lit lit : together) scratch_.push_back(~lit);
    add(scratch_);
}

void Formula::at_most_one(std::span<const Lit> lits, Lit condition) {
    // Pairs while they are few; then each group of them is folded into one "seen so far" variable.
    constexpr std::size_t group_size = 4;
    Lits group;
    for (std::size_t i = 0; i < lits.size(); ++i) {
        if (lits[i] == no) continue;
        for (const Lit earlier : group) add({~condition, ~earlier, ~lits[i]});
        group.push_back(lits[i]);
        if (group.size() == group_size && i + 2 < lits.size()) {
            const Lit seen = fresh(std::ranges::any_of(group, [&](Lit l) { return guess(l); }));
            for (const Lit member : group) imply(member, seen);
            group = {seen};
        }
    }
}

Lit Formula::settled(Lit lit) const {
    const int value = solver_->fixed(lit.code);
    if (value == 0) return lit;
    return value > 0 ? yes : no;
}

Lit Formula::both(Lit a, Lit b) {
    a = settled(a);
    b = settled(b);
    if (a == no || b == no || a == ~b) return no;
    if (a == yes || a == b) return b;
    if (b == yes) return a;
    if (b < a) std::swap(a, b);
    const auto key = std::uint64_t{static_cast<std::uint32_t>(a.code)} << 32U |
                     static_cast<std::uint32_t>(b.code);
    const auto [entry, is_new] = gates_.try_emplace(key);
    if (is_new) {
        const Lit gate = entry->second = fresh(guess(a) && guess(b));
        imply(gate, a);
        imply(gate, b);
        add({~a, ~b, gate});
    }
    return entry->second;
}

Lit Formula::all_of(Lits lits) {
    for (Lit& lit : lits) {
        lit = settled(lit);
        if (lit == no) return no;
    }
    std::erase(lits, yes);
    std::ranges::sort(lits);
    lits.erase(std::unique(lits.begin(), lits.end()), lits.end());
    if (lits.empty()) return yes;
    if (lits.size() <= 2) return both(lits.front(), lits.back());

    const Lit gate = fresh(std::ranges::all_of(lits, [&](Lit lit) { return guess(lit); }));
    for (const Lit lit : lits) imply(gate, lit);
    lits.push_back(~gate);
    forbid(lits);
    return gate;
}

Lit Formula::any_of(Lits lits) {
    for (Lit& lit : lits) lit = ~lit;
    return ~all_of(std::move(lits));
}

bool Formula::solve(std::span<const Lit> assumptions) {
    constexpr int satisfiable = 10;
    const int variables = static_cast<int>(size_.variables);
#if defined(CADICAL_MAJOR) && CADICAL_MAJOR >= 3
    solver_->resize(variables);
#else
    solver_->reserve(variables);
#endif
    for (const Lit lit : unannounced_) solver_->phase(guess(lit) ? lit.code : -lit.code);
    unannounced_.clear();

    ++size_.calls;
    if (patience_ != 0 && size_.work > patience_) throw OutOfPatience();
    size_.work += size_.variables;
    for (const Lit lit : assumptions) solver_->assume(lit.code);
    ConflictCounter conflicts;
    solver_->connect_learner(&conflicts);
    const bool has_model = solver_->solve() == satisfiable;
    solver_->disconnect_learner();
    // As measured: a conflict takes as long as a call with none does for a fortieth of the
    // variables.
    size_.work += conflicts.count * size_.variables / 40;
    if (!has_model) return false;
    model_.values_.resize(size_.variables + 1);
    for (int code = 1; code <= variables; ++code) {
        model_.values_[code] = static_cast<char>(solver_->val(code) > 0);
    }
    return true;
}

Lits Formula::core(std::span<const Lit> assumptions) const {
    Lits failed;
    for (const Lit lit : assumptions) {
        if (solver_->failed(lit.code)) failed.push_back(lit);
    }
    return failed;
}

}  // namespace weft::solve
