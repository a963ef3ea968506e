#include "solve/counter.hpp"

namespace weft::solve {

Counter::Counter(std::span<const Lit> lits) : size_(lits.size()) {
    if (size_ <= 1) {
        outputs_.assign(lits.begin(), lits.end());
        return;
    }
    left_ = std::make_unique<Counter>(lits.first(size_ / 2));
    right_ = std::make_unique<Counter>(lits.subspan(size_ / 2));
}

Lit Counter::at_least(Formula& formula, std::size_t count) {
    if (count == 0) return yes;
    if (count > size_) return no;
    while (outputs_.size() < count) {
        const Lit output = outputs_.emplace_back(formula.fresh());
        for (std::size_t left = 0; left <= outputs_.size(); ++left) {
            const std::size_t right = outputs_.size() - left;
            if (left > left_->size_ || right > right_->size_) continue;
            formula.add(
                {~left_->at_least(formula, left), ~right_->at_least(formula, right), output});
        }
    }
    return outputs_[count - 1];
}

}  // namespace weft::solve
