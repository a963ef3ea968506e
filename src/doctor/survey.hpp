// The programs, libraries and plug-ins of some packages, each with all that it would load.
#pragma once

#include "doctor/linkage_rules.hpp"
#include "doctor/report.hpp"

namespace weft::doctor {

struct Binary {
    // A plug-in is a shared library outside the usual folders of libraries.
    enum class Kind : std::uint8_t { program, library, plugin };

    std::filesystem::path file;  // with links followed
    Kind kind = Kind::program;
    Elf elf;
    Trace trace;

    [[nodiscard]] bool needs_directly(const Load& load) const;
};

struct Surveyed {
    spec::NodePtr node;
    std::vector<Binary> binaries;  // sorted
};

using Survey = std::vector<Surveyed>;

// An install's whole prefix is searched. An external's never is: only its own libraries are taken.
Survey survey(const std::vector<Subject>& subjects, const LinkageRules& rules);

}  // namespace weft::doctor
