// The regular expressions of rule files. They are POSIX's extended ones, so that a site can try one
// with `grep -E`, and the C library's, which cost the start of weft nothing.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/value.hpp"

namespace weft::doctor {

class Pattern {
public:
    enum class Case : bool { matters, ignored };

    struct Match {
        std::string line;
        std::string group;  // the first, or else all that matched
        std::string whole;  // all that matched
    };

    // Throws an Error with the place if it is no regular expression.
    explicit Pattern(const config::Value& value, Case letters = Case::matters);

    [[nodiscard]] const std::string& text() const { return text_; }
    // The first. A match never spans lines.
    [[nodiscard]] std::optional<Match> search(const std::string& lines) const;
    // The group of every match.
    [[nodiscard]] std::vector<std::string> search_all(const std::string& lines) const;

private:
    struct Compiled;

    std::string text_;
    std::shared_ptr<const Compiled> compiled_;
};

}  // namespace weft::doctor
