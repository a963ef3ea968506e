#include "cache/complaint.hpp"

#include <nlohmann/json.hpp>

#include "spec/json_graph.hpp"

namespace weft::cache {

Complaint Complaint::of(const std::exception& error) {
    if (const auto* own = dynamic_cast<const Error*>(&error)) return {own->what(), own->hint()};
    if (dynamic_cast<const nlohmann::json::exception*>(&error) == nullptr) return {error.what()};
    constexpr std::size_t most_to_quote = 200;
    return {"a file of the cache is damaged: " + spec::reason(error).substr(0, most_to_quote)};
}

}  // namespace weft::cache
