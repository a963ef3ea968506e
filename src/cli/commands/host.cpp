#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/compilers.hpp"
#include "cli/context/context.hpp"
#include "config/settings.hpp"
#include "doctor/machine.hpp"
#include "recipe/index.hpp"

namespace weft::cli {
namespace {

doctor::Machine this_machine(Context& context) {
    doctor::Machine machine{context.host(), host::Hardware::detect()};
    for (const config::External* compiler : compilers_in(context.packages(), context.index())) {
        machine.compilers.push_back(label_of(*compiler));
        if (!machine.libc)
            machine.libc = libc_of(compiler->location, context.settings().misc_cache);
    }
    return machine;
}

std::vector<std::string> described(const std::vector<host::Adapter>& adapters) {
    std::vector<std::string> lines;
    lines.reserve(adapters.size());
    for (const host::Adapter& each : adapters) {
        lines.push_back(fmt::format("{} {}{}{}", each.kind, each.name,
                                    each.driver.empty() ? "" : " (" + each.driver + ")",
                                    each.active ? "" : ", down"));
    }
    return lines;
}

std::vector<std::string> described(const std::vector<host::Gpu>& gpus) {
    std::map<std::string, int> counts;
    for (const host::Gpu& each : gpus) {
        const bool is_known = !each.architecture.empty();
        ++counts[each.vendor + " " + (is_known ? each.architecture : "of unknown architecture")];
    }
    std::vector<std::string> lines;
    lines.reserve(counts.size());
    for (const auto& [kind, count] : counts) lines.push_back(fmt::format("{} x {}", count, kind));
    return lines;
}

int run_host(Arguments& args, Context& context) {
    bool json = false;
    args.example("weft host");
    args.example("srun weft host --json > node.json");
    args.flag("--json", json, "for scripts, and for --fit=FILE on another machine");
    args.parse();

    const doctor::Machine machine = this_machine(context);
    if (json) {
        fmt::print("{}", machine.json());
        return 0;
    }
    std::vector<std::vector<std::string>> rows;
    const auto add = [&](std::string label, std::vector<std::string> lines) {
        std::erase(lines, "");
        if (lines.empty()) lines.emplace_back("none");
        for (std::string& line : lines) rows.push_back({std::exchange(label, {}), std::move(line)});
    };
    add("CPU", {machine.host.target});
    add("OS", {machine.host.os});
    add("libc", {machine.libc ? machine.libc->name + "@" + machine.libc->version : "unknown"});
    add("compilers", {join(machine.compilers, ", ")});
    add("adapters", described(machine.hardware.adapters));
    add("GPUs", described(machine.hardware.gpus));
    add("modules", {join(machine.hardware.modules, ", ")});
    add("scheduler", {machine.hardware.scheduler});
    fmt::print("{}", table(rows));
    return 0;
}

}  // namespace

extern const Command host_command{"host", "show this machine's CPU, adapters and GPUs", run_host};

}  // namespace weft::cli
