// Compiles and runs the tests of each library, one at a time: they would spoil each other's
// figures.
#pragma once

#include <functional>

#include "base/file.hpp"
#include "base/process.hpp"
#include "build/interrupts.hpp"
#include "doctor/slurm.hpp"
#include "runs/outcome.hpp"
#include "runs/trial.hpp"
#include "runs/words.hpp"

namespace weft::runs {

// Needs weft to have one thread. An interrupt takes effect when this goes, with nothing left
// behind.
class Runner {
public:
    // `folders` hold the NAME.yaml. Inside an allocation, programs go below `shared`.
    Runner(const std::vector<doctor::Subject>& graph, const std::vector<doctor::Report>& reports,
           std::vector<fs::path> folders, const fs::path& shared);

    // A test of something that is not built in has no outcome.
    std::vector<Outcome> run(const doctor::Report& report);

private:
    struct Lack {
        enum class Kind : std::uint8_t { none, unknown, unusable, absent };  // ever worse

        Kind kind = Kind::none;
        std::string reason;
    };

    [[nodiscard]] const doctor::Report* report_on(const spec::Node* node) const;
    [[nodiscard]] Lack lack_of(const std::vector<std::string>& needs,
                               const doctor::Report& report) const;
    [[nodiscard]] Variables variables_for(const Trial& trial, const doctor::Report& report) const;
    [[nodiscard]] Words first_fit(const std::vector<Way>& ways, const Variables& variables,
                                  const doctor::Report& report) const;
    void attempt(const Trial& trial, const doctor::Report& report, Outcome& outcome);
    bool execute(const Words& words, const Environ& environment, std::chrono::seconds limit,
                 Outcome& outcome);

    build::Interrupts interrupts_;  // first, so that it goes last
    const std::vector<doctor::Subject>& graph_;
    const std::vector<doctor::Report>& reports_;
    std::vector<fs::path> folders_;
    bool has_nodes_;  // this is an allocation of two or more
    std::optional<doctor::Slurm> slurm_;
    TempDir scratch_;
    fs::path folder_;  // the same, even once it is kept for a failed run to be repeated
    std::map<Words, fs::path> programs_;  // by the command that made each
};

}  // namespace weft::runs
