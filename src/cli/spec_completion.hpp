// The ways to go on with a spec that is half typed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::cli {

class Context;

struct Candidate {
    std::string word;  // all of it, with what is typed already
    std::string help;
};

enum class Among : bool { recipes, installs };

// `earlier` are the spec's words before `word`. Not all that is returned need start with `word`.
std::vector<Candidate> complete_spec(Context& context, Among among,
                                     const std::vector<std::string>& earlier,
                                     std::string_view word);

}  // namespace weft::cli
