// One question to an installed library: what its tool prints, or what its files hold.
#pragma once

#include <cstdint>

#include "base/process.hpp"
#include "config/value.hpp"
#include "doctor/report.hpp"

namespace weft::doctor {

struct Reading {
    bool answered = false;  // else nothing follows from it, not even a "no"
    std::string source;     // "ucx_info -b"
    // With each run of blanks made one, so that patterns read as plain text. Or why there is none.
    std::string text;
};

class Probe {
public:
    explicit Probe(const config::Value& description);  // throws an Error with the place

    [[nodiscard]] Reading take(const Subject& subject, const Environ& environment) const;

private:
    enum class Kind : std::uint8_t { run, files, read, strings };

    [[nodiscard]] Reading run(const std::filesystem::path& prefix,
                              const Environ& environment) const;
    [[nodiscard]] Reading look(const std::filesystem::path& prefix) const;

    Kind kind_ = Kind::run;
    std::vector<std::string> targets_;  // commands to try in turn, or patterns of files
    std::vector<std::string> marks_;    // one of which a string must contain
    std::vector<int> statuses_{0};      // with which a command has answered
    spec::Spec when_;                   // of other builds it has no answer
    std::string holder_;                // a dependency to look in instead, if the subject has it
};

}  // namespace weft::doctor
