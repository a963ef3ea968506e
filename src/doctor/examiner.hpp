// Fills in a library's rows by taking its probes, all at once, and reading them by its tests.
#pragma once

#include <map>

#include "doctor/library.hpp"
#include "doctor/pattern.hpp"
#include "doctor/probe.hpp"
#include "host/hardware.hpp"

namespace weft::doctor {

class Examiner {
public:
    // Throws an Error with the place of a mistake in the library's file.
    explicit Examiner(const Library& library);

    // Without `hardware`, only what is built in is examined. Safe to call from several threads.
    [[nodiscard]] Report examine(const Subject& subject, const host::Hardware* hardware) const;

    // The lines of configure's output that show why a capability was left out.
    [[nodiscard]] std::vector<std::string> excuses(std::string_view capability,
                                                   std::string_view log) const;

private:
    using Readings = std::map<std::string, Reading, std::less<>>;

    struct Test {
        std::vector<std::string> probes;
        spec::Spec when;
        std::vector<Pattern> yes;  // all must match
        std::vector<Pattern> no;   // any may
        bool is_decisive = true;   // neither means "no", and not "ask the next test"
    };

    struct Method {
        const Capability* capability;
        std::vector<Test> built;
        std::vector<Test> usable;
        bool usable_if_built = false;
        std::vector<std::string> needs;  // any one of these kinds of hardware
        Pattern log;
    };

    [[nodiscard]] std::vector<Test> tests_from(const config::Value* tests) const;
    [[nodiscard]] Environ environment(const Subject& subject) const;
    [[nodiscard]] Readings take_probes(const Subject& subject, bool for_this_host) const;
    static Verdict judge(const std::vector<Test>& tests, const spec::Node& node,
                         const Readings& readings);
    static Verdict judge_use(const Method& method, const Verdict& built, Verdict tested,
                             const host::Hardware& hardware);

    std::map<std::string, Probe, std::less<>> probes_;
    std::vector<Test> version_;
    std::vector<Method> methods_;
    std::vector<std::string> unset_;
    Environ set_;
};

}  // namespace weft::doctor
