#include "cli/output/explanation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "solve/condense.hpp"

namespace weft::cli {
namespace {

constexpr std::size_t most_lines = 12;
constexpr std::size_t most_rejected = 3;  // under one cause
constexpr std::size_t most_roots = 4;
constexpr std::size_t widest_column = 64;

void shorten_hashes(std::vector<spec::Spec>& specs) {
    for (spec::Spec& each : specs) each.hash = each.hash.substr(0, 7);
}

std::vector<std::string> texts_of(const std::vector<spec::Spec>& specs) {
    std::vector<std::string> texts;
    texts.reserve(specs.size());
    for (const spec::Spec& each : specs) texts.push_back(each.str());
    return texts;
}

// Breaks the rows that are too long to leave room for the places, each of which stays beside the
// start of its row.
std::vector<why::Remark> folded(const std::vector<why::Remark>& rows, std::size_t width) {
    constexpr std::size_t margin = 2;
    constexpr std::size_t gap = 3;
    constexpr std::size_t hang = 4;
    constexpr std::size_t narrowest = 40;
    std::size_t places = 0;
    for (const why::Remark& row : rows) {
        if (!row.origin.file.empty())
            places = std::max(places, gap + short_origin(row.origin).size());
    }
    std::vector<why::Remark> lines;
    for (const why::Remark& row : rows) {
        const std::size_t taken = margin + (row.origin.file.empty() ? 0 : places);
        const std::size_t room = std::max(width, taken + narrowest) - taken;
        lines.push_back(row);
        if (row.text.size() <= room) continue;
        const std::size_t indent = row.text.find_first_not_of(' ');
        const std::string all = wrapped(row.text, indent, room);
        const std::size_t end = all.find('\n');
        lines.back().text = all.substr(0, end);
        const std::string rest = wrapped(all.substr(end), indent + hang, room);
        for (const std::string_view line : split_lines(rest)) lines.push_back({std::string(line)});
    }
    return lines;
}

}  // namespace

std::string short_origin(const Origin& origin) {
    const std::filesystem::path file = origin.file;
    if (file.extension() != ".py") return origin.str();
    return Origin{file.parent_path().filename() / file.filename(), origin.line}.str();
}

std::string causes_text(const std::vector<solve::Cause>& causes, const recipe::Catalog& catalog,
                        std::size_t room, int fd) {
    std::vector<why::Remark> rows;
    for (const solve::Line& line : condense(causes, catalog)) {
        rows.push_back({line.text, line.origin});
        const std::size_t count = line.rejected.size();
        const std::size_t shown = count > most_rejected + 1 ? most_rejected : count;
        for (std::size_t i = 0; i < shown; ++i) rows.push_back({"  " + line.rejected[i]});
        if (shown < count) rows.push_back({fmt::format("  and {} more", count - shown)});
    }
    if (rows.size() > room) {
        // The request and the clash stand at the two ends.
        const std::size_t hidden = rows.size() - room + 1;
        const auto gap = rows.begin() + static_cast<long>(room / 2);
        *gap = {fmt::format("... {} more lines, which --json has", hidden)};
        rows.erase(gap + 1, gap + static_cast<long>(hidden));
    }
    return remarks_text(rows, fd);
}

std::string remarks_text(const std::vector<why::Remark>& whole, int fd) {
    const Terminal terminal = Terminal::of(fd);
    const std::vector<why::Remark> rows = terminal.is_tty ? folded(whole, terminal.width) : whole;
    std::size_t column = 0;
    for (const why::Remark& row : rows) {
        if (!row.origin.file.empty() && (terminal.is_tty || row.text.size() <= widest_column))
            column = std::max(column, row.text.size());
    }
    std::string text;
    for (const why::Remark& row : rows) {
        text += "\n  ";
        text += row.origin.file.empty()
                    ? row.text
                    : fmt::format("{:<{}}   {}", row.text, column,
                                  terminal.paint(Style::dim, short_origin(row.origin)));
    }
    return text;
}

Json causes_json(const std::vector<solve::Cause>& causes) {
    auto all = Json::array();
    for (const solve::Cause& cause : causes) {
        all.push_back({{"kind", name_of(cause.kind)},
                       {"text", cause.text()},
                       {"subject", cause.subject.str()},
                       {"objects", texts_of(cause.objects)},
                       {"message", cause.message},
                       {"file", cause.origin.file},
                       {"line", cause.origin.line},
                       {"rejected", cause.rejected}});
    }
    return all;
}

Refusal refusal(const solve::Problem& problem, const std::vector<solve::Cause>& causes, bool json) {
    const std::vector<solve::Change> changes = advise(problem, causes);
    std::vector<std::string_view> hints;
    auto listed = Json::array();
    for (const solve::Change& change : changes) {
        hints.emplace_back(change.text);
        listed.push_back({{"text", change.text}, {"request", texts_of(change.roots)}});
    }

    std::vector<spec::Spec> roots = problem.roots;
    std::vector<solve::Cause> shown = causes;
    shorten_hashes(roots);
    for (solve::Cause& cause : shown) shorten_hashes(cause.objects);
    const std::string asked = roots.size() > most_roots
                                  ? fmt::format("these {} specs together", roots.size())
                                  : join(texts_of(roots), ", ");
    Refusal error("no solution for " + asked +
                      causes_text(shown, problem.catalog, most_lines - 1 - hints.size()),
                  join(hints, "\n   or "));
    if (json) {
        error.json = json_text({{"version", 1},
                                {"unsolved", texts_of(problem.roots)},
                                {"causes", causes_json(causes)},
                                {"changes", listed}},
                               2);
    }
    return error;
}

void print_json_of(const Error& error) {
    const auto* refused = dynamic_cast<const Refusal*>(&error);
    if (refused != nullptr && !refused->json.empty()) fmt::print("{}\n", refused->json);
}

}  // namespace weft::cli
