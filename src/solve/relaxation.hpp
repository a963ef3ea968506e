// A problem too large to write down, as the optimiser sees it.
//
// The formula holds only part of the problem. The rest is stood in for by "unknowns": literals
// that, when true, promise whatever the unwritten part could give, at no cost. So the formula's
// optimum is a lower bound, and a model that leans on no unknown is a real answer.
#pragma once

#include "solve/formula.hpp"
#include "solve/objective.hpp"

namespace weft::solve {

class Relaxation {
public:
    Relaxation() = default;
    Relaxation(const Relaxation&) = delete;
    Relaxation& operator=(const Relaxation&) = delete;
    virtual ~Relaxation() = default;

    virtual Formula& formula() = 0;
    // Refining appends terms, and never changes those that are there.
    [[nodiscard]] virtual const Objective& objective() const = 0;

    // Unknowns that say "this unread recipe is in the graph".
    [[nodiscard]] virtual Lits stubs() const = 0;
    // Unknowns that say "some unread recipe asks for this".
    [[nodiscard]] virtual Lits rumours() const = 0;
    // How many recipes it would take to look into an unknown. If none, it is false from now on.
    virtual std::size_t examine(Lit unknown) = 0;

    // Writes down what `model` leans on or breaks. False if there is nothing: it is a real answer.
    virtual bool refine(const Assignment& model) = 0;
};

}  // namespace weft::solve
