// What keeps a spec in its one form as it is built up. Private to this folder.
#pragma once

#include <algorithm>

#include "spec/spec.hpp"

namespace weft::spec {

inline void sort_unique(std::vector<std::string>& names) {
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
}

// Edges to one package are merged only if this holds.
inline bool same_condition(const Edge& a, const Edge& b) {
    return a.when && b.when ? *a.when == *b.when : a.when == b.when;
}

}  // namespace weft::spec
