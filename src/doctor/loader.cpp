#include "doctor/loader.hpp"

#include "base/file.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace weft::doctor {
namespace {

// "libz.so.1 => /lib/libz.so.1 (0x7f00)", "libz.so.1 => not found" or "/opt/libz.so (0x7f00)".
void add_load(std::string_view line, Trace& trace) {
    constexpr std::string_view arrow = " => ";
    line = line.substr(0, line.rfind(" (0x"));
    if (const auto at = line.find(arrow); at != std::string_view::npos) {
        const std::string_view path = line.substr(at + arrow.size());
        trace.loads.push_back({std::string(line.substr(0, at)), path == "not found" ? "" : path});
    } else if (line.starts_with('/')) {
        trace.loads.push_back({fs::path(line).filename(), line});
    }
}

}  // namespace

Loader::Loader() : weft_(Elf::read("/proc/self/exe").value_or(Elf())) {
#ifndef __GLIBC__
    weft_.interpreter.clear();  // another libc's loader has no tracing mode, and would run the file
#endif
}

bool Loader::can_trace(const Elf& elf) const {
    std::error_code absent;
    return !weft_.interpreter.empty() && elf.machine == weft_.machine && !elf.needed.empty() &&
           (elf.interpreter.empty() || fs::equivalent(elf.interpreter, weft_.interpreter, absent));
}

Trace Loader::trace(const fs::path& file, const std::string& library_path) const {
    const Environ variables{{"LD_TRACE_LOADED_OBJECTS", "1"}, {"LD_LIBRARY_PATH", library_path}};
    const Captured result = capture({.argv = {weft_.interpreter, file}, .env = variables},
                                    {.timeout = std::chrono::seconds(30), .merge_err = true});
    Trace trace;
    for (const std::string_view line : split_lines(result.out)) {
        if (line.starts_with('\t')) {
            add_load(line.substr(1), trace);
        } else if (!result.status.ok() || line.find(": version `") != std::string_view::npos) {
            const auto said = line.substr(0, line.find(" (required by "));
            trace.complaints.push_back(replace_all(replace_all(said, file.native() + ": ", ""),
                                                   "error while loading shared libraries: ", ""));
        }
    }
    if (!result.status.ok() && trace.complaints.empty())
        trace.complaints.push_back("the loader ended with " + result.status.str());
    return trace;
}

}  // namespace weft::doctor
