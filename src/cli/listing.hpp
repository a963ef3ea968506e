// What the commands that query recipes share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "recipe/index.hpp"
#include "spec/node.hpp"

namespace weft::cli {

class Arguments;

// In columns on a terminal; otherwise one a line, for scripts.
void print_names(const std::vector<std::string>& names, std::size_t indent = 0);

// A query whose answer is one list, which --json prints as JSON instead.
class ListOutput {
public:
    explicit ListOutput(Arguments& args);  // declares the option

    [[nodiscard]] bool is_json() const { return json_; }
    void names(const std::vector<std::string>& names, std::size_t indent = 0) const;
    // One a line, each with its short hash; or `if_none`.
    void installs(std::vector<spec::NodePtr> nodes, std::string_view if_none) const;

private:
    bool json_ = false;
};

// Whether a pattern matches, in any case, or there is none. One without wildcards matches anywhere.
bool matches_any(const std::vector<std::string>& patterns, std::string_view text);

// Throws a UsageError unless the words are one spec.
spec::Spec one_spec(const std::vector<std::string>& words, const Arguments& args);

// The name in a spec as the index prints it, for a fraction of the cost of parsing it.
std::string_view name_in(const recipe::Recipe& recipe, recipe::SpecId id);

// The version that is chosen when nothing speaks against it; null if there is none.
const recipe::VersionDef* preferred_version(const recipe::Recipe& recipe);

// "build", "link", "run" and "test", as far as they are in `types`.
std::vector<std::string_view> type_names(spec::DepTypes types);

// The value of --deptype. Throws a UsageError.
spec::DepTypes parse_types(const std::string& list, const Arguments& args);

// Null, after a warning, if the recipe is broken: one such must not end a listing of thousands.
const recipe::Recipe* find_or_warn(const recipe::Index& index, std::string_view name,
                                   std::string_view repo = {});

}  // namespace weft::cli
