#include "cli/words.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/command.hpp"

namespace weft::cli {

spec::Spec one_spec(const std::vector<std::string>& words, const Arguments& args) {
    auto specs = spec::Spec::parse_arguments(words);
    if (specs.size() != 1) throw args.misuse("give one spec");
    return std::move(specs.front());
}

spec::DepTypes parse_types(const std::string& list, const Arguments& args) {
    spec::DepTypes types = 0;
    for (const auto word : split(list, ',')) {
        spec::DepTypes named = word == "all" ? spec::dep::all : 0;
        for (const auto type :
             {spec::dep::build, spec::dep::link, spec::dep::run, spec::dep::test}) {
            if (spec::deptype_names(type).front() == word) named = type;
        }
        if (named == 0) throw args.misuse(fmt::format("'{}' is no dependency type", word));
        types |= named;
    }
    return types;
}

bool matches_any(const std::vector<std::string>& patterns, std::string_view text) {
    const std::string subject(text);
    return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
               const auto whole =
                   pattern.find_first_of("*?") == std::string::npos ? "*" + pattern + "*" : pattern;
               return ::fnmatch(whole.c_str(), subject.c_str(), FNM_CASEFOLD) == 0;
           });
}

}  // namespace weft::cli
