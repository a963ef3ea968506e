// What weft has done to a shell's variables, so that any part of it can be taken back.
//
// Reversing the operations, as Spack does, loses what a `set` replaced, the place of a path that
// was already listed, and the dependencies that two loads share. So each variable keeps its
// history: the value that it had, then each owner's operations, and between them any value that
// the user gave it. Taking an owner back replays the rest, with the user's edits carried over.
//
// The history lives in the environment, which subshells and batch jobs inherit with the variables.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "env/changes.hpp"

namespace weft::env {

class History {
public:
    // Throws an Error if the history in the environment is damaged, or of a newer format.
    explicit History(Lookup environment);

    // `owner` is any name but "". What it did earlier is taken back first.
    void apply(const std::string& owner, const std::vector<Change>& changes);
    // False if `owner` has done nothing.
    bool take_back(const std::string& owner);

    [[nodiscard]] std::optional<std::string> value(const std::string& name) const;
    // What the shell must now set and unset, the history itself included.
    [[nodiscard]] Values result() const;

private:
    struct Step {
        std::string owner;            // empty for the user
        std::vector<Change> changes;  // the user's are one `set` or `unset`
    };

    void read(std::string_view word);
    [[nodiscard]] std::string written() const;
    std::vector<Step>& steps_until_now(const std::string& name);

    Lookup environment_;
    std::map<std::string, std::vector<Step>> steps_;
    Values changed_;
    std::size_t pieces_ = 0;  // how many variables held the history
};

}  // namespace weft::env
