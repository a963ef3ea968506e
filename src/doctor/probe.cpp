#include "doctor/probe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "base/file.hpp"
#include "base/text.hpp"
#include "config/section.hpp"
#include "doctor/prefix.hpp"

namespace weft::doctor {
namespace {

// A tool that asks a wedged driver never returns.
constexpr std::chrono::seconds patience(30);

std::string squeezed(std::string_view text) {
    std::string lines;
    for (const std::string_view line : split_lines(text))
        lines += join(split_words(line), " ") + '\n';
    std::erase(lines, '\0');
    return lines;
}

// As `strings | grep -F` would, but it looks at only the bytes around each mark.
std::string strings_with(std::string_view bytes, std::string_view mark) {
    const auto is_text = [](char letter) { return letter >= ' ' && letter <= '~'; };
    std::string lines;
    const char* const end = bytes.data() + bytes.size();
    for (const char* from = bytes.data(); from != end;) {
        const auto* found = static_cast<const char*>(
            ::memmem(from, static_cast<std::size_t>(end - from), mark.data(), mark.size()));
        if (found == nullptr) break;
        const char* start = found;
        while (start != from && is_text(start[-1])) --start;
        from = std::find_if_not(found + mark.size(), end, is_text);
        lines.append(start, from) += '\n';
    }
    return lines;
}

std::optional<fs::path> program_called(const fs::path& prefix, std::string_view name) {
    if (name.find('/') == std::string_view::npos) return which(name);
    const auto found = files_matching(prefix, name);
    return found.empty() ? std::nullopt : std::optional(found.front());
}

std::string last_part(std::string_view path) {
    return std::string(path.substr(path.rfind('/') + 1));
}

}  // namespace

Probe::Probe(const config::Value& description) {
    constexpr std::array kinds{"run", "files", "read", "strings"};
    config::refuse_unknown_keys(description,
                                {"run", "files", "read", "strings", "with", "exit", "when", "of"});
    const auto is_given = [&](const char* kind) { return description.find(kind) != nullptr; };
    if (std::ranges::count_if(kinds, is_given) != 1)
        throw description.error("a probe needs one of run, files, read and strings");
    const auto* const kind = std::ranges::find_if(kinds, is_given);
    kind_ = static_cast<Kind>(kind - kinds.begin());

    const auto texts_under = [&](const char* key) {
        const config::Value& value = description.required(key);
        std::vector<std::string> texts = value.texts();
        if (texts.empty() || std::ranges::any_of(texts, [](auto& t) { return trim(t).empty(); }))
            throw value.error(fmt::format("'{}' is empty", key));
        return texts;
    };
    targets_ = texts_under(*kind);
    if (kind_ == Kind::strings) marks_ = texts_under("with");
    if (const config::Value* statuses = description.find("exit")) {
        statuses_.clear();
        for (const config::Value& each : statuses->one_or_more())
            statuses_.push_back(each.integer(0));
    }
    if (const config::Value* when = description.find("when")) when_ = config::spec_of(*when);
    if (const config::Value* holder = description.find("of")) holder_ = holder->text();
}

Reading Probe::take(const Subject& subject, const Environ& environment) const {
    if (!subject.node->satisfies(when_)) return {.text = "it can be told only of " + when_.str()};
    const auto below = subject.below.find(holder_);
    const fs::path& prefix = below == subject.below.end() ? subject.prefix : below->second;
    try {
        return kind_ == Kind::run ? run(prefix, environment) : look(prefix);
    } catch (const Error& error) {
        return {.text = error.what()};
    }
}

Reading Probe::run(const fs::path& prefix, const Environ& environment) const {
    for (const std::string& target : targets_) {
        const auto words = split_words(target);
        const auto program = program_called(prefix, words[0]);
        if (!program) continue;
        std::vector<std::string> argv(words.begin(), words.end());
        argv[0] = program->filename();
        const std::string source = join(argv, " ");
        const std::string name = std::exchange(argv[0], *program);

        const Captured result = capture({.argv = argv, .env = environment}, {.timeout = patience});
        if (result.timed_out)
            return {.text = fmt::format("{} did not end in {} s", source, patience.count())};
        if (std::ranges::find(statuses_, result.status.code) != statuses_.end())
            return {true, source, squeezed(result.out + result.err)};
        const auto complaints = split_lines(trim(result.err));
        const std::string why = complaints.empty() ? result.status.str()
                                                   : replace_all(complaints[0], argv[0] + ": ", "");
        return {.text = fmt::format("{} failed: {}", name, why)};
    }
    return {.text = "there is no " + last_part(split_words(targets_[0])[0])};
}

Reading Probe::look(const fs::path& prefix) const {
    Reading reading{.source = kind_ == Kind::files ? "files" : last_part(targets_[0])};
    std::set<fs::path> seen;
    for (const std::string& target : targets_) {
        const auto files = files_matching(prefix, target);
        // In a list of files, the first pattern shows that this is the place to look.
        if (kind_ == Kind::files && files.empty() && !reading.answered) break;
        for (const fs::path& file : files) {
            reading.answered = true;
            if (kind_ == Kind::files) {
                const fs::path inside = file.lexically_relative(prefix);
                reading.text += (target.starts_with('/') ? file : inside).native() + '\n';
            } else if (std::error_code gone; seen.insert(fs::canonical(file, gone)).second) {
                const MappedFile content(file);
                if (kind_ == Kind::read) reading.text += squeezed(content.bytes());
                for (const std::string& mark : marks_)
                    reading.text += squeezed(strings_with(content.bytes(), mark));
                reading.source = seen.size() == 1 ? file.filename().native() : last_part(target);
            }
        }
    }
    if (!reading.answered) reading.text = "there is no " + last_part(targets_[0]);
    return reading;
}

}  // namespace weft::doctor
