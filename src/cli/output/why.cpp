#include "cli/output/why.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/output/explanation.hpp"
#include "cli/output/json.hpp"

namespace weft::cli {
namespace {

using why::Remark;
using why::Verdict;

std::string question(std::string_view words, std::string_view choice) {
    return Terminal::of(1).paint(Style::bold, fmt::format("{} {}?", words, choice));
}

std::string first_few(const std::vector<std::string>& items) {
    constexpr std::size_t few = 6;
    if (items.size() <= few + 1) return join(items, ", ");
    return fmt::format("{} and {} more", join(std::span(items).first(few), ", "),
                       items.size() - few);
}

std::string changes_text(const std::vector<why::Difference>& changes) {
    std::vector<std::string> changed;
    std::vector<std::string> added;
    std::vector<std::string> dropped;
    for (const why::Difference& each : changes) {
        if (each.before.empty() || each.after.empty()) {
            (each.before.empty() ? added : dropped).push_back(each.package);
        } else {
            changed.push_back(fmt::format("{} {} -> {}", each.package, each.before, each.after));
        }
    }
    constexpr std::size_t most = 8;
    std::string text;
    for (std::size_t i = 0; i < std::min(changed.size(), most); ++i)
        text += "\n    change  " + changed[i];
    if (changed.size() > most) text += fmt::format("\n    change  {} more", changed.size() - most);
    if (!added.empty()) text += "\n    add     " + first_few(added);
    if (!dropped.empty()) text += "\n    drop    " + first_few(dropped);
    return text.empty() ? text : "\n  Taking it would" + text;
}

std::string verdict_text(const Verdict& verdict, const recipe::Catalog& catalog) {
    constexpr std::size_t room = 11;
    std::string text = question("Why not", verdict.choice);
    if (verdict.outcome == Verdict::Outcome::impossible) {
        // Of a copy, the obstacle also says what it lacks.
        if (verdict.causes.size() == 1 && !verdict.obstacles.empty())
            return text + " It cannot be had:" + remarks_text(verdict.obstacles);
        return text + " It cannot be had:" + causes_text(verdict.causes, catalog, room, 1);
    }
    if (const auto& loss = verdict.loss) {
        text += fmt::format(" It is possible, but it {}", loss->words);
        text += loss->blamed.empty() ? "." : ": " + first_few(loss->blamed);
    } else if (verdict.outcome == Verdict::Outcome::tie) {
        text += " It is a tie: no criterion tells the two apart.";
    } else {
        text += " weft gave up before it knew. Asking for it in the spec will tell.";
    }
    return text + remarks_text(verdict.obstacles) + changes_text(verdict.changes);
}

Json remarks_json(const std::vector<Remark>& remarks) {
    auto all = Json::array();
    for (const Remark& each : remarks)
        all.push_back(
            {{"text", each.text}, {"file", each.origin.file}, {"line", each.origin.line}});
    return all;
}

Json verdict_list(const std::vector<Verdict>& verdicts) {
    constexpr std::array outcomes{"impossible", "loses", "tie", "gave_up"};
    auto all = Json::array();
    for (const Verdict& verdict : verdicts) {
        auto changes = Json::array();
        for (const why::Difference& each : verdict.changes) {
            changes.push_back(
                {{"package", each.package}, {"before", each.before}, {"after", each.after}});
        }
        const auto& loss = verdict.loss;
        all.push_back({{"choice", verdict.choice},
                       {"outcome", outcomes.at(static_cast<std::size_t>(verdict.outcome))},
                       {"causes", causes_json(verdict.causes)},
                       {"criterion", loss ? Json(loss->criterion) : Json()},
                       {"blamed", loss ? loss->blamed : std::vector<std::string>()},
                       {"obstacles", remarks_json(verdict.obstacles)},
                       {"changes", changes}});
    }
    return all;
}

std::string document(const Json& json) {
    return json_text(json, 2) + "\n";
}

std::string with_origin(const Remark& remark) {
    if (remark.origin.file.empty()) return remark.text;
    return fmt::format("{} ({})", remark.text, short_origin(remark.origin));
}

}  // namespace

std::string account_text(const why::Account& account, const recipe::Catalog& catalog) {
    std::vector<std::string> blocks;
    std::vector<Remark> rows;
    for (const std::vector<Remark>& path : account.paths) {
        for (std::size_t depth = 0; const Remark& step : path)
            rows.push_back({std::string(2 * depth++, ' ') + step.text, step.origin});
    }
    if (const std::size_t more = account.path_count - account.paths.size(); more > 0)
        rows.push_back({"and " + plural(more, "more path")});
    if (!rows.empty()) {
        const std::string name = account.package.substr(0, account.package.find('@'));
        blocks.push_back(question("Why", name) + remarks_text(rows));
    }
    for (const why::Decision& decision : account.decisions) {
        std::string& block =
            blocks.emplace_back(question("Why", decision.choice) + remarks_text(decision.grounds));
        for (const Verdict& rival : decision.rivals)
            block += replace_all("\n" + verdict_text(rival, catalog), "\n", "\n  ");
    }
    return join(blocks, "\n") + "\n";
}

std::string account_json(const why::Account& account) {
    auto paths = Json::array();
    for (const std::vector<Remark>& path : account.paths) paths.push_back(remarks_json(path));
    auto decisions = Json::array();
    for (const why::Decision& each : account.decisions) {
        decisions.push_back({{"aspect", each.aspect},
                             {"choice", each.choice},
                             {"grounds", remarks_json(each.grounds)},
                             {"rivals", verdict_list(each.rivals)}});
    }
    return document({{"version", 1},
                     {"package", account.package},
                     {"paths", paths},
                     {"path_count", account.path_count},
                     {"decisions", decisions}});
}

std::string verdicts_text(const std::vector<Verdict>& verdicts, const recipe::Catalog& catalog) {
    std::string text;
    for (const Verdict& verdict : verdicts) text += verdict_text(verdict, catalog) + "\n";
    return text;
}

std::string verdicts_json(const std::vector<Verdict>& verdicts) {
    return document({{"version", 1}, {"verdicts", verdict_list(verdicts)}});
}

std::string notice_text(const why::Notice& notice) {
    std::string text = with_origin(notice.lost);
    if (!notice.outcome.empty()) text += ", but " + notice.outcome;
    std::vector<std::string> clauses;
    clauses.reserve(notice.reasons.size() + 1);
    for (const Remark& reason : notice.reasons) clauses.push_back(with_origin(reason));
    if (!notice.advice.empty()) clauses.push_back(notice.advice);
    return text + ": " + join(clauses, "; ");
}

}  // namespace weft::cli
