// Writes Spack's rules as clauses, for as few packages as the search turns out to need.
//
// It starts from the request and reads the recipes that the defaults lead to. Any other package is
// a stub: it may be in the graph, costs nothing and agrees to everything, until a model relies on
// it. Rules that seldom bind (no cycles, matching targets, unification sets) are likewise written
// only once a model breaks them. The member functions are spread over encode_*.cpp by subject.
#pragma once

#include <map>
#include <set>

#include "solve/graph.hpp"
#include "solve/relaxation.hpp"
#include "solve/site.hpp"

namespace weft::solve {

class Encoder final : public Relaxation {
public:
    // To explain, each directive, setting and part of the request holds only under a switch.
    enum class Purpose : std::uint8_t { solve, explain };
    struct Switch {
        Lit on;
        Cause::Kind kind;
        std::function<Cause()> describe;
    };

    Encoder(Site& site, Purpose purpose);

    Formula& formula() override { return formula_; }
    [[nodiscard]] const Objective& objective() const override { return objective_; }
    [[nodiscard]] Lits stubs() const override;
    [[nodiscard]] Lits rumours() const override;
    std::size_t examine(Lit unknown) override;
    bool refine(const Assignment& model) override;

    [[nodiscard]] const std::vector<Switch>& switches() const { return switches_; }
    [[nodiscard]] Slot& root_slot(const spec::Spec& root, const Assignment& model);
    [[nodiscard]] std::size_t recipes_read() const;
    // Reads at once all that another encoder of the same site came to read.
    void catch_up_with(const Encoder& other);

private:
    using Specs = const spec::Spec&;
    using Why = Cause::Kind;

    // encoder.cpp: slots, supports and costs.
    std::span<Slot* const> slots_of(Package& package);
    Lit built(Slot& slot);
    void advance(Slot& slot, Slot::Stage stage);
    void work_off();
    void when_described(Slot& slot, std::function<void()> action);
    Support& new_support(Lit head, const Package& subject, bool open = true);
    void add_reason(Support& support, Lit reason);
    void write(Support& support);
    void close(Support& support);
    std::vector<Slot*> unread_supporters(const Support& support);
    void charge(Cost cost, const Term& term, bool for_built = false);
    void charge_node(Slot& slot, Cost cost, Term term);
    void charge_node(Slot& slot, Cost if_root, Cost otherwise, const Term& term);
    // The switch of a constraint. `key` and `detail` tell it from the others of its kind: however
    // many clauses it takes, for however many copies of a package, it is one cause.
    Lit because(Cause::Kind kind, const void* key, std::string_view detail, auto&& describe) {
        if (purpose_ == Purpose::solve) return yes;
        const auto [entry, is_new] = switched_.try_emplace({kind, key, std::string(detail)});
        if (is_new) {
            entry->second = switches_.emplace_back(Switch{formula_.fresh(true), kind, describe}).on;
        }
        return entry->second;
    }
    Lit because(Cause::Kind kind, const void* key, auto&& describe) {
        return because(kind, key, {}, describe);
    }

    // encode_request.cpp
    std::vector<std::pair<Slot*, Lit>> places_of(Specs root);
    void request(std::size_t root);
    Lit asked_for(Cause::Kind kind, const Cause::Place& place, Specs part);
    void request_node(Slot& slot, const Cause::Place& place, Specs node, Lit condition);
    void request_below(Slot& root, const Cause::Place& place, Lit condition);
    void request_way_in(Slot& root, Slot& slot, const spec::Edge& edge, Lit pick);

    // encode_supposition.cpp
    void suppose(const Supposition& supposed);

    // encode_node.cpp: a slot's two stages.
    void describe(Slot& slot);
    void complete(Slot& slot);
    void restrict_building(Slot& slot);
    void price_node(Slot& slot);
    void price_copy(Slot& slot);

    // encode_at_hand.cpp
    Lit release_at_hand(Slot& slot);
    void price_release(Slot& slot);
    void price_resources_and_patches(Slot& slot);

    // encode_reuse.cpp
    Lit candidate(Slot& slot, std::string_view hash);
    void offer_candidates(Slot& slot);
    void copy_attributes(Slot& slot);
    void copy_dependencies(Slot& slot, const Lookalikes& group);
    Lit reused_where(Slot& slot, const std::function<bool(const spec::Node&)>& predicate);

    // encode_variants.cpp
    void declare_variants(Slot& slot);
    void define_variants(Slot& slot);
    void define_value(Slot& slot, VariantVars& variant, ValueVars& value);
    void exclude_values(Slot& slot, VariantVars& variant);
    void require_values(Slot& slot);
    ValueVars* value_of(Slot& slot, VariantVars& variant, std::string_view text);
    void test_variant(Slot& slot, const spec::Variant& wanted, Lits& conjuncts);
    void impose_variant(Slot& slot, const spec::Variant& wanted, Lit condition);
    void propagate_variant(Slot& source, const spec::Variant& wanted, Lit condition);
    void inherit_variant(Slot& slot, const spec::Variant& wanted, Reach& reach);

    // encode_variant_costs.cpp
    void note_asked(Slot& slot, VariantVars& variant, ValueVars& value, Lit condition);
    void pass_on_asking(Slot& slot);
    void price_variants(Slot& slot);
    void price_value(Slot& slot, VariantVars& variant, const ValueVars& value);
    void keep_default(Slot& slot, const recipe::VariantDef& definition, std::string_view value,
                      Lit departs);

    // encode_conditions.cpp
    void test_attributes(Slot& slot, Specs spec, Lits& conjuncts);
    Lit has_attributes(Slot& slot, Specs spec);
    Lit has_extras(Slot& slot, Specs spec);
    bool test(Slot& slot, Specs when, Lits& conjuncts);
    Lit holds(Slot& slot, Specs when, Lit also);
    Lit test_neighbour(Slot& slot, const spec::Edge& edge);
    Lit test_direct(Slot& slot, const spec::Edge& edge);
    Lit test_edge_condition(Slot& slot, const spec::Edge& edge);
    Lit test_requirement(Slot& slot, Specs alternative);
    std::vector<std::pair<Slot*, Lit>> neighbours(Slot& slot, Package& package);

    // encode_constraints.cpp
    Lit lacks_version(const Package& package, const spec::VersionSet& wanted);
    void impose_attributes(Slot& slot, Specs spec, Lit condition, Author author);
    void impose(Slot& slot, Specs spec, Lit condition, Author author);
    void impose_direct(Slot& slot, const spec::Edge& edge, Lit condition, Author author);
    void impose_on_neighbours(Slot& slot, Specs spec, Lit condition, Author author);

    // encode_dependencies.cpp
    void list_possible_needs(Slot& slot);
    Need* need_of(Slot& slot, Package& target);
    void connect(Need& need);
    void favour(Need& need);
    void favour(Need& need, const Option& option);
    Need* depend(Slot& slot, Specs wanted, Reason reason);
    void declare_dependencies(Slot& slot);
    void allow_unwritten_edges(Slot& slot);
    void apply_runtime_rules(Slot& slot);
    void close_needs(Slot& slot);
    void bind(Need& need, spec::DepTypes types, Lit lit);
    Lit typed(Need& need, spec::DepTypes types);
    Lit edge_to(Slot& parent, const Slot& child);

    // encode_virtuals.cpp
    Virtual& virtual_of(Package& package);
    void list_offers(Virtual& virt);
    void check_offer(Virtual& virt, const Virtual::Offer& offer);
    void price_offers(Virtual& virt);
    void prefer_roots(Virtual& virt);
    void connect_virtual(Need& need);
    void reach_providers(Need& need);
    Lit in_range(Virtual& virt, const spec::VersionSet& versions);
    Lit provides(Package& virt, const Slot& slot);
    Lit uses(Slot& parent, Package& virt, const Slot& provider);

    // encode_compilers.cpp
    bool is_kept_first(Package& compiler);
    void constrain_compilers(Slot& slot);
    void note_compiler(Slot& slot, const Package& language, std::string_view hash, Lit condition);
    void account_for_compilers(Slot& slot, const Lookalikes& group);
    Lit brought_by_reuse(const spec::Node& compiler);
    void bound_compiler_versions(Package& compiler);

    // encode_rules.cpp: conflicts and requirements.
    void declare_conflicts(Slot& slot);
    Lit conflicts_with_other(Slot& slot, Specs other);
    void declare_rules(Slot& slot);
    std::span<const Lit> apply_rule(Slot& slot, const Package& owner, const Rule& rule, Lit active,
                                    const std::function<Lit(Specs)>& counts_as_asking = {});

    // encode_reach.cpp
    Reach& new_reach(spec::DepTypes through, bool exact);
    Lit reached(Reach& reach, Slot& slot);
    void mark(Reach& reach, Slot& slot, Lit a, Lit b = yes);
    void extend(Reach& reach);
    Lit in_root_set(Slot& slot);
    Lit is_linked(Virtual& virt);
    void extend(Virtual& virt);
    void forbid_cycles_through(Slot& pivot);
    Lit below(std::string_view name, Slot& slot);
    Lit rivals_exclude(const Package& package);
    void start_rivalry(Package& package);
    void extend(Rivalry& rivalry);
    Lit sees(Rivalry& rivalry, std::size_t rival, Slot& slot);
    void put_in_build_set(Rivalry& rivalry, std::size_t rival, Slot& parent, Lit condition);

    // refine.cpp: what a model may lean on or break.
    bool read_stubs(const Assignment& model);
    bool follow_rumours(const Assignment& model);
    bool break_cycles(const Assignment& model);
    void forbid_islands(const Assignment& model);
    void forbid_cycle(const std::vector<std::pair<Slot*, Lit>>& steps);
    bool found_dependencies(Slot& slot, const Assignment& model);
    bool tie_targets(const Assignment& model);
    bool separate_rivals(const Assignment& model);
    bool share_extendee(Slot& slot, const Assignment& model);
    bool provide_together(Slot& slot, const Assignment& model);

    Site& site_;
    Purpose purpose_;
    Formula formula_;
    Objective objective_;
    std::vector<Switch> switches_;
    std::map<std::tuple<Cause::Kind, const void*, std::string>, Lit> switched_;

    std::deque<Slot> slots_;
    std::deque<std::vector<Slot*>> slots_by_package_;
    std::unordered_map<const Package*, Virtual> virtuals_;
    std::vector<Need*> needs_;  // on packages, not virtuals
    std::deque<Support> supports_;
    std::deque<Reach> reaches_;
    std::deque<Rivalry> rivalries_;
    std::deque<Lits> ladders_;

    std::deque<std::pair<Slot*, Slot::Stage>> to_advance_;
    std::vector<Support*> to_write_;

    Reach* root_set_ = nullptr;
    std::vector<Virtual*> linked_;
    std::map<std::string_view, Reach*> below_;
    std::vector<std::pair<const spec::Variant*, Reach*>> propagations_;
    std::set<std::tuple<Lit, Lit, const recipe::ProvidesDef*>> together_;
    int cyclic_models_ = 0;
    Lit anything_built_;
    std::map<std::string_view, Lit> compilers_of_reused_;                   // by hash
    std::map<std::pair<std::string_view, std::string_view>, Lit> unmixed_;  // language, hash
};

}  // namespace weft::solve
