// What the doctor looks at and what it finds, as plain values. Printing is the caller's job.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "spec/node.hpp"

namespace weft::doctor {

struct Subject {
    spec::NodePtr node;
    std::filesystem::path prefix;
    std::filesystem::path metadata;  // in the store; it need not exist
    // What was asked of it. The solver fills in an external's other variants, which promise
    // nothing.
    spec::Spec promised;
    std::map<std::string, std::filesystem::path> below;  // the prefix of each direct dependency
};

enum class Answer : std::uint8_t { no, yes, unknown };

constexpr std::string_view word_for(Answer answer) {
    return answer == Answer::yes ? "yes" : answer == Answer::no ? "no" : "unknown";
}

struct Verdict {
    Answer answer = Answer::unknown;
    std::string evidence;
};

struct Row {
    std::string capability;
    std::string asked_by;  // "+cuda"; empty if it was not asked for
    Verdict built;
    Verdict usable;

    [[nodiscard]] bool is_missing() const {
        return !asked_by.empty() && built.answer == Answer::no;
    }
};

struct Report {
    Subject subject;
    std::string version;  // as the library itself tells it; empty if it does not
    std::vector<Row> rows;

    [[nodiscard]] const Row* row(std::string_view capability) const {
        for (const Row& each : rows) {
            if (each.capability == capability) return &each;
        }
        return nullptr;
    }
};

struct Finding {
    enum class Severity : std::uint8_t { warning, error };  // an error makes `weft doctor` exit 1

    Severity severity = Severity::error;
    std::string check;  // for scripts: "missing", "mismatch", "unresolved" ...
    spec::NodePtr node;
    std::string message;  // goes on from the node's name: "lacks cuda, which +cuda asks for"
    std::string hint;
    std::vector<std::string> details;     // lines of evidence
    std::vector<spec::NodePtr> affected;  // the installs that suffer from it
};

}  // namespace weft::doctor
