// weft-cc: stands in for every compiler and linker of a build, through links that bear their
// names. It rewrites the arguments and then becomes the real tool.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "cc/rewrite.hpp"

namespace weft::cc {
namespace {

const char* variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

// One write a line, so that parallel calls do not interleave.
void log(const Settings& settings, const char* suffix, Mode mode, const Words& command) {
    std::string line = "[" + std::string(mode_name(mode)) + "]";
    for (const auto& word : command) line.append(" ").append(word);
    line += '\n';
    const std::string file =
        settings.text("DEBUG_LOG_DIR", ".") + "/spack-cc-" + settings.text("DEBUG_LOG_ID") + suffix;
    const int fd = ::open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0 || ::write(fd, line.data(), line.size()) < 0) {
        throw Refusal("cannot write " + file + ": " + std::strerror(errno));
    }
}

// SPACK_TEST_COMMAND shows what would be done instead of doing it.
void show(const std::string& what, const Call& call, const Words& command) {
    constexpr std::string_view dump_env = "dump-env-";
    if (what == "dump-mode") {
        std::puts(std::string(mode_name(call.mode)).c_str());
    } else if (what == "dump-args") {
        for (const auto& word : command) std::puts(word.c_str());
    } else if (what.starts_with(dump_env)) {
        const char* name = what.c_str() + dump_env.size();
        std::printf("%s: %s: %s\n", call.name.c_str(), name, variable(name));
    } else {
        throw Refusal("SPACK_TEST_COMMAND must be dump-args, dump-mode or dump-env-NAME");
    }
}

void run(const char* program, const Words& arguments) {
    const Settings settings(variable);
    ::setenv("PATH", path_without_wrapper(variable("PATH"), settings).c_str(), 1);
    const Call call = classify(program, arguments);
    auto [command, through_ccache] = rewrite(call, arguments, settings);
    // Each build has a new stage, which would otherwise be part of ccache's key.
    if (through_ccache) {
        ::setenv("CCACHE_NOHASHDIR", "yes", 1);
        if (const std::string stage = settings.text("CCACHE_BASEDIR"); !stage.empty())
            ::setenv("CCACHE_BASEDIR", stage.c_str(), 1);
    }

    if (const std::string test = settings.text("TEST_COMMAND"); !test.empty()) {
        show(test, call, command);
        return;
    }
    if (settings.text("DEBUG") == "TRUE") {
        Words given = arguments;
        given.insert(given.begin(), call.name);
        log(settings, ".in.log", call.mode, given);
        log(settings, ".out.log", call.mode, command);
    }

    std::vector<char*> argv;
    argv.reserve(command.size() + 1);
    for (auto& word : command) argv.push_back(word.data());
    argv.push_back(nullptr);
    ::execvp(argv[0], argv.data());
    throw Refusal("cannot run " + command[0] + ": " + std::strerror(errno));
}

}  // namespace
}  // namespace weft::cc

int main(int argc, char** argv) {
    try {
        weft::cc::run(argv[0], {argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "weft-cc: error: %s\n", error.what());
        return 1;
    }
}
