#include "build/display.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/file.hpp"
#include "base/process.hpp"
#include "base/showing.hpp"
#include "base/text.hpp"
#include "build/excerpt.hpp"
#include "build/stage.hpp"

namespace weft::build {
namespace {

using namespace std::chrono_literals;

constexpr auto frame = 90ms;
constexpr std::size_t bar_width = 20;
constexpr double least_worth_a_line = 10;  // seconds left

// A terminal that has gone away must not fail the builds.
void put(std::FILE* stream, std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

std::size_t terminal_height() {
    winsize size{};
    return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 ? size.ws_row : 24;
}

std::string since(std::chrono::steady_clock::time_point start) {
    using Seconds = std::chrono::duration<double>;
    return format_duration(Seconds(std::chrono::steady_clock::now() - start).count());
}

// No finer than it can be known.
std::string time_left(double seconds) {
    const long fives = std::max(1L, std::lround(seconds / 5));
    if (fives < 12) return fmt::format("about {}s left", fives * 5);
    const long minutes = std::lround(seconds / 60);
    if (minutes < 60) return fmt::format("about {}m left", minutes);
    return fmt::format("about {}h{:02}m left", minutes / 60, minutes % 60);
}

std::string download_detail(const News& news) {
    if (news.total_bytes == 0) return format_bytes(news.bytes);
    return fmt::format("{} {} of {}", progress_bar(news.bytes, news.total_bytes, bar_width),
                       format_bytes(news.bytes), format_bytes(news.total_bytes));
}

// In ASCII, where every character is one cell: a row that wrapped could not be erased.
std::string last_line(std::string_view output) {
    output = trim(output);
    auto line = plain(output.substr(output.rfind('\n') + 1));
    std::erase_if(line, [](unsigned char c) { return c > '~'; });
    return gist(line);
}

}  // namespace

Display::Display(const Plan& plan, const store::Store& store, bool verbose, bool shows_failed_logs)
    : plan_(plan),
      store_(store),
      verbose_(verbose || is_verbose()),
      shows_failed_logs_(shows_failed_logs),
      live_(err_.is_tty && get_env("TERM") != "dumb" && !is_quiet()),
      builds_(std::ranges::count_if(plan, &Step::fills_prefix)) {}

Display::~Display() {
    erase();
}

void Display::update(std::size_t step, const News& news) {
    Row& row = rows_[step];
    for (const auto& note : news.notes) {
        erase();
        info(note);
    }
    for (const auto& warning : news.warnings) {
        erase();
        warn(warning);
    }
    for (const auto& phase : news.phases) {
        if (phase == row.phase) continue;
        if (row.phase == queued_phase) row.start = Clock::now();
        row.phase = phase;
        row.detail.clear();
        if (!live_ && !is_quiet())
            say(fmt::format("{} {}\n", label(err_, Style::cyan, "[ ]", step), phase));
    }
    if (news.bytes > 0) row.detail = download_detail(news);
    if (!news.detail.empty()) row.detail = last_line(news.detail);
    if (news.output.empty()) return;
    if (!verbose_) {
        row.detail = last_line(news.output);
        return;
    }
    const auto margin = builds_ > 1 ? err_.paint(Style::dim, plan_[step].node->name + " | ") : "";
    std::string text;
    for (const auto line : split_lines(news.output)) text += fmt::format("{}{}\n", margin, line);
    say(text);
}

void Display::pause(std::size_t step) {
    rows_.erase(step);
}

void Display::succeeded(std::size_t step) {
    const spec::NodePtr& node = plan_[step].node;
    const auto time = finish(step);
    if (plan_[step].action == Step::Action::keep && !plan_[step].is_explicit) return;
    erase();
    put(stdout,
        fmt::format("{} {}{}\n", label(out_, Style::green, node->external ? "[e]" : "[+]", step),
                    store_.prefix(*node).string(), time));
}

void Display::failed(std::size_t step, const Failure& failure) {
    say(fmt::format("{} failed{}\n", label(err_, Style::red, "[x]", step), finish(step)));
    if (shows_failed_logs_ && !failure.log.empty()) {
        const std::string log = read_file_if_exists(failure.log).value_or("");
        if (!log.empty())
            say(fmt::format("==> The whole log of {}:\n{}{}", name(step), fit_to_show(log),
                            log.ends_with('\n') ? "" : "\n"));
    }
    auto text = fmt::format("{}: {}\n{}", name(step), failure.message, failure.excerpt);
    if (!failure.log.empty()) text += "  log: " + failure.log.string();
    auto hint = failure.hint;
    // The log of a Slurm job is a copy, and its stage is on another machine.
    if (hint.empty() && failure.log == Stage(failure.log.parent_path()).log()) {
        hint = fmt::format(
            "see `weft logs {}`; to try by hand, use `weft location -c` and `weft build-env`",
            name(step));
    }
    print_error(trim(text), hint);
}

void Display::dropped(std::size_t step, std::string_view why) {
    finish(step);
    if (why.empty() || !plan_[step].fills_prefix()) return;
    say(fmt::format("{} {}\n", label(err_, Style::yellow, "[-]", step), why));
}

void Display::draw(std::optional<double> seconds_left) {
    if (!live_ && !is_quiet() && seconds_left) say_time_left(*seconds_left);
    if (!live_ || rows_.empty() || Clock::now() < next_draw_) return;
    next_draw_ = Clock::now() + frame;

    const auto spin = (Clock::now() - start_) / (2 * frame) % 4;
    const auto mark = fmt::format("[{}]", ".oOo"[spin]);
    const auto room = std::max<std::size_t>(terminal_height(), 3) - 2;
    std::vector<std::vector<std::string>> cells;
    for (const bool queued : {false, true}) {  // a long queue must not hide the builds
        for (const auto& [step, row] : rows_) {
            if (cells.size() == room || row.phase.empty() || (row.phase == queued_phase) != queued)
                continue;
            cells.push_back({label(err_, Style::cyan, mark, step), fmt::format("{:<10}", row.phase),
                             fmt::format("{:>5}", since(row.start)),
                             err_.paint(Style::dim, row.detail)});
        }
    }
    const auto rows =
        table(cells) + fmt::format("{} {} of {} done, {}{}\n",
                                   progress_bar(builds_over_, builds_, bar_width), builds_over_,
                                   builds_, since(start_),
                                   seconds_left ? ", " + time_left(*seconds_left) : "");

    // Over the old rows, in one write, so that nothing flickers.
    std::string text = lines_drawn_ > 0 ? fmt::format("\r\x1b[{}A", lines_drawn_) : "";
    const auto width = std::max<std::size_t>(Terminal::of(STDERR_FILENO).width, 2) - 1;
    for (const auto line : split_lines(rows)) text += truncate(line, width) + "\x1b[K\n";
    put(stderr, text + "\x1b[J");
    lines_drawn_ = cells.size() + 1;
}

std::string Display::name(std::size_t step) const {
    return fmt::format("{}@{}", plan_[step].node->name, plan_[step].node->version.str());
}

std::string Display::label(const Terminal& terminal, Style style, std::string_view mark,
                           std::size_t step) const {
    return fmt::format(
        "{} {} {}", terminal.paint(style, mark),
        terminal.paint(Style::dim, plan_[step].node->hash.substr(0, 7)),
        plan_[step].is_explicit ? terminal.paint(Style::bold, name(step)) : name(step));
}

std::string Display::finish(std::size_t step) {
    if (plan_[step].fills_prefix()) ++builds_over_;
    const auto row = rows_.extract(step);
    return row ? fmt::format(" ({})", since(row.mapped().start)) : "";
}

// Some ten times in a long install, and at most once a minute.
void Display::say_time_left(double seconds) {
    if (seconds < least_worth_a_line || Clock::now() < next_time_left_) return;
    const std::chrono::seconds tenth(std::lround(seconds / 10));
    next_time_left_ = Clock::now() + std::max<Clock::duration>(1min, tenth);
    say(fmt::format("==> {} of {} done, {}\n", builds_over_, builds_, time_left(seconds)));
}

void Display::say(std::string_view text) {
    erase();
    put(stderr, text);
}

void Display::erase() {
    if (lines_drawn_ == 0) return;
    put(stderr, fmt::format("\r\x1b[{}A\x1b[J", std::exchange(lines_drawn_, 0)));
    next_draw_ = {};
}

}  // namespace weft::build
