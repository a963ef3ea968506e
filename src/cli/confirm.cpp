#include "cli/confirm.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/fd.hpp"
#include "base/showing.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"

namespace weft::cli {

void confirm(const std::string& doing, const std::string& done, const std::string& things) {
    if (::isatty(STDIN_FILENO) == 0) {
        throw Error(fmt::format("there is no terminal to ask on before {}:{}", doing, things),
                    "add -y to go ahead");
    }
    // Not `info`, since -q must not hide what the question is about.
    std::fflush(stdout);
    fmt::print(stderr, "{} these will be {}:{}\nGo ahead? [y/N] ",
               Terminal::of(STDERR_FILENO).paint(Style::blue, "==>"), done, fit_to_show(things));
    std::string typed;
    Fd(::dup(STDIN_FILENO)).read_some(typed);  // a terminal gives a line at a time
    const auto answer = to_lower(trim(typed));
    if (answer != "y" && answer != "yes") throw Declined("nothing was " + done);
}

}  // namespace weft::cli
