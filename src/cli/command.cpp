#include "cli/command.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <utility>

#include "base/text.hpp"
#include "cli/absent.hpp"

namespace weft::cli {
namespace {

// Positionals are matched here because CLI11 would split a word such as "[a,b]".
struct Positional {
    Usage::Positional usage;
    std::string* one;
    std::vector<std::string>* many;
};

bool is_option(std::string_view word) {
    return word.size() > 1 && word.front() == '-';
}

Usage::Option described(const CLI::Option& option) {
    Usage::Option usage{.value = option.get_expected_min() > 0 ? option.get_type_name() : "",
                        .help = option.get_description()};
    for (const auto& name : option.get_snames()) usage.names.push_back("-" + name);
    for (const auto& name : option.get_lnames()) usage.names.push_back("--" + name);
    return usage;
}

}  // namespace

struct Arguments::Parser {
    std::string name;
    std::string summary;
    std::vector<std::string> words;
    std::vector<std::string> examples;
    std::vector<Usage::Subcommand> commands;
    std::vector<Positional> positionals;
    const Parser* outer = nullptr;  // of the command that this one is under
    CLI::App app;

    // Calls `take` with each value, as typed. The last of several wins unless `take` keeps them.
    CLI::Option* add(const char* names, const std::string& value_name, const char* help,
                     std::function<void(const std::string&)> take) {
        const auto take_all = [take = std::move(take)](const CLI::results_t& values) {
            std::ranges::for_each(values, take);
            return true;
        };
        return app.add_option(names, CLI::callback_t(take_all), help)
            ->type_name(value_name)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }

    // Also takes `-json` for `--json`, and `--reuse-d` for `--reuse-deps`.
    [[nodiscard]] std::string guess_option(std::string_view word) const {
        word = word.substr(0, word.find('='));
        word.remove_prefix(std::min(word.find_first_not_of('-'), word.size()));
        if (word.size() < 2) return {};
        std::vector<std::string_view> names;
        for (const CLI::Option* option : app.get_options())
            names.insert(names.end(), option->get_lnames().begin(), option->get_lnames().end());
        std::vector<std::string> near = nearest(word, names);
        if (near.empty()) {
            std::erase_if(names, [&](std::string_view each) { return !each.starts_with(word); });
            near.assign(names.begin(), names.end());
        }
        return near.empty() ? "" : "did you mean --" + join(near, " or --") + "?";
    }

    [[nodiscard]] UsageError misuse(const std::string& message,
                                    const std::string& guess = {}) const {
        return UsageError(message, guess.empty() ? fmt::format("see `{} --help`", name) : guess);
    }

    // If it is something of Spack's, such as `weft arch`.
    void refuse_absent(const std::string& word) const {
        const std::string_view way = nearest_way(name + " " + word);
        if (way.empty()) return;
        throw misuse(fmt::format("`{}` has no {} '{}', which Spack has", name,
                                 is_option(word) ? "option" : "command", word),
                     std::string(way));
    }

    void refuse_option(const std::string& word) const {
        if (!is_option(word)) return;
        const std::string option = word.substr(0, word.find('='));
        refuse_absent(option);
        std::string guess = guess_option(word);
        for (const Parser* each = outer; each != nullptr; each = each->outer) {
            if (each->usage().option(option) != nullptr)
                guess = fmt::format("{} goes right after `{}`", option, each->name);
        }
        throw misuse(fmt::format("unknown option '{}'", word), guess);
    }

    [[nodiscard]] Usage usage() const {
        Usage usage{.name = name, .summary = summary, .commands = commands, .examples = examples};
        for (const Positional& each : positionals) usage.positionals.push_back(each.usage);
        for (const CLI::Option* each : app.get_options()) usage.options.push_back(described(*each));
        return usage;
    }
};

Arguments::Arguments(std::string name, std::string summary, std::vector<std::string> words)
    : parser_(std::make_unique<Parser>()) {
    parser_->name = std::move(name);
    parser_->summary = std::move(summary);
    parser_->words = std::move(words);
    parser_->app.set_help_flag("-h,--help", "show this help");
    parser_->app.allow_extras();
}

Arguments::~Arguments() = default;

void Arguments::example(std::string command_line) {
    parser_->examples.push_back(std::move(command_line));
}

void Arguments::flag(const char* names, bool& target, const char* help) {
    const auto set = [&target] { target = true; };
    flag(names, set, help);
}

void Arguments::flag(const char* names, std::function<void()> action, const char* help) {
    parser_->app.add_flag_callback(names, std::move(action), help)->trigger_on_parse();
}

void Arguments::flag(const char* names, std::optional<std::string>& target, const char* help) {
    // "true" is CLI11's word for a flag that was given no value.
    const auto set = [&target](const std::string& value) { target = value == "true" ? "" : value; };
    parser_->app.add_flag(names)->description(help)->each(set);
}

void Arguments::option(const char* names, const char* value_name, std::string& target,
                       const char* help) {
    parser_->add(names, value_name, help, [&target](const std::string& value) { target = value; });
}

void Arguments::option(const char* names, const char* value_name,
                       std::optional<std::string>& target, const char* help) {
    parser_->add(names, value_name, help, [&target](const std::string& value) { target = value; });
}

void Arguments::option(const char* names, const char* value_name, std::vector<std::string>& target,
                       const char* help) {
    parser_->add(names, value_name, help,
                 [&target](const std::string& value) { target.push_back(value); });
}

void Arguments::option(const char* names, const char* value_name, int& target, const char* help) {
    parser_->add(names, value_name, help, [this, names, &target](const std::string& value) {
        const char* end = value.data() + value.size();
        const auto [stop, error] = std::from_chars(value.data(), end, target);
        if (error != std::errc() || stop != end || target < 1) {
            throw misuse(fmt::format("{} takes a whole number from 1 up, not '{}'",
                                     CLI::detail::split(names, ',').back(), value));
        }
    });
}

void Arguments::choice(const char* names, std::vector<std::string> choices, std::string& target,
                       const char* help) {
    const std::string listed = CLI::detail::join(choices, "|");
    parser_->add(names, listed, help,
                 [=, this, &target, choices = std::move(choices)](const std::string& value) {
                     if (std::ranges::find(choices, value) == choices.end()) {
                         throw parser_->misuse(
                             fmt::format("{} takes {}, not '{}'",
                                         CLI::detail::split(names, ',').back(), listed, value),
                             did_you_mean(value, {choices.begin(), choices.end()}));
                     }
                     target = value;
                 });
}

void Arguments::positional(const char* name, std::string& target, const char* help,
                           Presence presence) {
    parser_->positionals.push_back(
        {{name, help, presence == Presence::required}, &target, nullptr});
}

void Arguments::positional(const char* name, std::vector<std::string>& target, const char* help,
                           Presence presence) {
    parser_->positionals.push_back(
        {{name, help, presence == Presence::required, true}, nullptr, &target});
}

void Arguments::after_dashes(const char* name, std::vector<std::string>& target, const char* help) {
    parser_->positionals.push_back(
        {{.name = name, .help = help, .is_repeated = true, .follows_dashes = true},
         nullptr,
         &target});
}

void Arguments::the_rest(const char* name, std::vector<std::string>& target, const char* help) {
    parser_->app.prefix_command();
    positional(name, target, help);
}

void Arguments::exclusive(std::initializer_list<const char*> names) {
    for (const auto* first = names.begin(); first != names.end(); ++first) {
        for (const auto* second = first + 1; second != names.end(); ++second) {
            parser_->app.get_option(*first)->excludes(parser_->app.get_option(*second));
        }
    }
}

std::vector<std::string> Arguments::read_options() {
    try {
        parser_->app.parse(std::vector(parser_->words.rbegin(), parser_->words.rend()));
    } catch (const CLI::CallForHelp&) {
        throw HelpAsked(parser_->usage());
    } catch (const CLI::ParseError& error) {
        throw misuse(error.what());
    }
    return parser_->app.remaining();
}

void Arguments::parse() {
    std::vector<std::string> words = read_options();
    if (parser_->app.get_prefix_command() && !words.empty() && words.front() != "--") {
        parser_->refuse_option(words.front());
        words.insert(words.begin(), "--");
    }
    const auto dashes = std::ranges::find(words, "--");
    for (const auto& word : std::span(words.begin(), dashes)) parser_->refuse_option(word);
    if (dashes != words.end()) {
        const auto rest = words.erase(dashes);
        if (const auto& all = parser_->positionals;
            !all.empty() && all.back().usage.follows_dashes) {
            all.back().many->assign(rest, words.end());
            words.erase(rest, words.end());
        }
    }

    auto next = words.begin();
    for (const Positional& positional : parser_->positionals) {
        if (next == words.end()) {
            if (!positional.usage.is_required) continue;
            throw misuse(fmt::format("`{}` needs {}", parser_->name, positional.usage.name));
        }
        if (positional.one != nullptr) {
            *positional.one = *next++;
        } else {
            positional.many->assign(next, words.end());
            next = words.end();
        }
    }
    if (next != words.end()) throw misuse(fmt::format("unexpected argument '{}'", *next));
}

Arguments::Chosen Arguments::choose_among(std::vector<Usage::Subcommand> commands) {
    parser_->commands = std::move(commands);
    parser_->app.prefix_command();
    std::vector<std::string> words = read_options();
    if (words.empty()) throw misuse(fmt::format("`{}` needs a command", parser_->name));
    const std::string word = std::move(words.front());
    words.erase(words.begin());
    parser_->refuse_option(word);

    std::vector<std::string_view> names;
    for (std::size_t index = 0; index < parser_->commands.size(); ++index) {
        const Usage::Subcommand& command = parser_->commands[index];
        if (command.is_called(word)) {
            auto inner = std::make_unique<Arguments>(parser_->name + " " + command.name,
                                                     command.summary, std::move(words));
            inner->parser_->outer = parser_.get();
            return {index, std::move(inner)};
        }
        names.emplace_back(command.name);
    }
    parser_->refuse_absent(word);
    throw parser_->misuse(fmt::format("`{}` has no command '{}'", parser_->name, word),
                          did_you_mean(word, names));
}

void Arguments::refuse_absent(const std::string& word) const {
    parser_->refuse_absent(word);
}

UsageError Arguments::misuse(const std::string& message) const {
    const std::vector<std::string> examples = parser_->usage().examples;
    if (examples.empty()) return parser_->misuse(message);
    return parser_->misuse(
        message, fmt::format("see `{} --help`; an example: {}", parser_->name, examples.front()));
}

}  // namespace weft::cli
