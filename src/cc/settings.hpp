// The wrapper's only input besides its arguments: the SPACK_* variables of a build, the same that
// Spack's own wrapper reads. They are read on every call, since recipes change them mid-build.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace weft::cc {

using Words = std::vector<std::string>;

// The call cannot be passed on; the message says why.
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The non-empty pieces of `text` between any of the `separators`.
[[nodiscard]] Words pieces(std::string_view text, std::string_view separators);

// Alternatives as in the shell's `case`: "/usr"|"/store/"*|-Werror*. Quoted text is literal, and
// `*` is the one wildcard.
class Pattern {
public:
    explicit Pattern(std::string_view text);
    [[nodiscard]] bool matches(std::string_view text) const;

private:
    std::vector<Words> alternatives_;  // each is the literal parts between its stars
};

class Settings {
public:
    using Lookup = std::function<const char*(const char*)>;  // as getenv
    explicit Settings(Lookup lookup) : lookup_(std::move(lookup)) {}

    // Each takes a variable's name without "SPACK_".
    [[nodiscard]] std::string text(const std::string& name, std::string_view fallback = {}) const {
        const char* value = lookup_(("SPACK_" + name).c_str());
        return std::string(value != nullptr && *value != '\0' ? value : fallback);
    }
    [[nodiscard]] Words flags(const std::string& name) const { return pieces(text(name), " \t\n"); }
    [[nodiscard]] Words folders(const std::string& name) const { return pieces(text(name), ":"); }

private:
    Lookup lookup_;
};

}  // namespace weft::cc
