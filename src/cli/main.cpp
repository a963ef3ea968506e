// Turns what goes wrong into a message and an exit status.
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string>
#include <system_error>

#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/confirm.hpp"
#include "cli/program.hpp"

namespace {

constexpr int failure = 1;
constexpr int wrong_usage = 2;

int report(int status, const std::string& message, const std::string& hint = {}) {
    std::fflush(stdout);
    weft::print_error(message, hint);
    return status;
}

int answer(std::vector<std::string> words) {
    try {
        return weft::cli::run_program(std::move(words));
    } catch (const weft::cli::HelpAsked& asked) {
        std::fputs(help_text(asked.usage, weft::Terminal::of(1).prose_width()).c_str(), stdout);
    } catch (const weft::cli::VersionAsked&) {
        std::puts(WEFT_VERSION);
    }
    return 0;
}

int run(int argc, char** argv) {
    try {
        return answer({argv + 1, argv + argc});
    } catch (const weft::cli::UsageError& error) {
        return report(wrong_usage, error.what(), error.hint());
    } catch (const weft::cli::Declined& declined) {
        weft::info(declined.what());
        return failure;
    } catch (const weft::Error& error) {
        return report(failure, error.what(), error.hint());
    } catch (const std::system_error& error) {
        // A reader that has seen enough, such as `head`, needs no message.
        return error.code() == std::errc::broken_pipe ? failure : report(failure, error.what());
    } catch (const std::exception& error) {
        return report(failure, error.what(), "this is a fault in weft; please report it");
    }
}

}  // namespace

int main(int argc, char** argv) {
    const int status = run(argc, argv);
    if (status != 0 || (std::fflush(stdout) == 0 && std::ferror(stdout) == 0)) return status;
    if (errno == EPIPE) return failure;
    return report(failure, std::string("cannot write the output: ") + std::strerror(errno));
}
