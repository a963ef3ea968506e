// Counts true literals, in a tree that is built only as high as it is asked about (a totalizer).
#pragma once

#include <memory>
#include <span>

#include "solve/formula.hpp"

namespace weft::solve {

class Counter {
public:
    explicit Counter(std::span<const Lit> lits);

    // A literal that must hold when `count` or more do. Nothing makes it false otherwise.
    Lit at_least(Formula& formula, std::size_t count);

private:
    std::size_t size_;
    Lits outputs_;
    std::unique_ptr<Counter> left_, right_;
};

}  // namespace weft::solve
