// What is known of a communication library: doctor/libraries/NAME.yaml, and the sites' own files.
//
// Every solve reads the part that is typed here, to warn of mismatches. The probes stay YAML until
// an Examiner wants them, since compiling their patterns would cost as much as the solve.
#pragma once

#include <map>
#include <optional>

#include "config/value.hpp"
#include "doctor/report.hpp"

namespace weft::doctor {

struct Capability {
    std::string name;
    std::vector<spec::Spec> asked;  // any one of them asks for it

    // The first of `asked` that the subject promises, if any.
    [[nodiscard]] const spec::Spec* asked_by(const Subject& subject) const;
    // What can be told from the spec alone, before anything is built.
    [[nodiscard]] Answer expected(const Subject& subject) const;
};

struct Mismatch {
    // A capability of the library itself, or of the one below it that `package` names.
    struct Term {
        std::string package;
        std::string capability;
        Origin origin;
    };

    std::vector<Term> with;
    std::vector<Term> without;
    spec::Spec when;
    std::vector<spec::Spec> unless;
    Finding::Severity severity = Finding::Severity::warning;
    std::string message;
    std::string hint;
};

struct Library {
    std::vector<Capability> capabilities;
    std::vector<Mismatch> mismatches;
    config::Value description;  // all of it
};

class Libraries {
public:
    // Each folder may hold NAME.yaml. Later ones are merged over earlier ones, as settings are.
    explicit Libraries(const std::vector<std::filesystem::path>& folders);

    [[nodiscard]] bool describe(std::string_view name) const { return files_.contains(name); }
    // Null if no file describes it. Throws an Error with the place of a mistake.
    [[nodiscard]] const Library* find(std::string_view name);

private:
    std::map<std::string, std::vector<std::filesystem::path>, std::less<>> files_;
    std::map<std::string, Library, std::less<>> read_;
};

}  // namespace weft::doctor
