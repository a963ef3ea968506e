#include "cli/command.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <utility>

#include "base/text.hpp"

namespace weft::cli {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

// Positionals are matched here because CLI11 would split a word such as "[a,b]".
struct Positional {
    std::string name;
    std::string help;
    Presence presence;
    std::string* one;
    std::vector<std::string>* many;
    bool follows_dashes = false;
};

void print_section(std::string_view title, const Rows& rows) {
    if (rows.empty()) return;
    constexpr std::size_t widest = 26;  // a longer label gets a line of its own
    std::size_t width = 0;
    for (const auto& [label, text] : rows) {
        if (label.size() <= widest) width = std::max(width, label.size());
    }
    fmt::print("\n{}:\n", title);
    for (const auto& [label, text] : rows) {
        const bool fits = label.size() <= width;
        if (!fits) fmt::print("  {}\n", label);
        fmt::print("  {:{}}  {}\n", fits ? label : "", width, text);
    }
}

bool is_option(std::string_view word) {
    return word.size() > 1 && word.front() == '-';
}

std::string label_of(const CLI::Option& option) {
    std::string label;
    for (const auto& name : option.get_snames()) label += "-" + name + ", ";
    for (const auto& name : option.get_lnames()) label += "--" + name + ", ";
    label.resize(label.size() - 2);
    return option.get_expected_min() > 0 ? label + " " + option.get_type_name() : label;
}

}  // namespace

struct Arguments::Parser {
    std::string name;
    std::string summary;
    std::vector<std::string> words;
    std::vector<std::string> examples;
    std::span<const Command> commands;
    std::vector<Positional> positionals;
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

    void refuse_option(const std::string& word) const {
        if (is_option(word))
            throw misuse(fmt::format("unknown option '{}'", word), guess_option(word));
    }

    void print_help() const {
        Rows arguments;
        Rows options;
        Rows subcommands;
        std::string usage = name + " [OPTIONS]";
        for (const Positional& positional : positionals) {
            const auto word = positional.name + (positional.many != nullptr ? "..." : "");
            usage += positional.presence == Presence::required ? " " + word : " [" + word + "]";
            arguments.emplace_back(word, positional.help);
        }
        for (const CLI::Option* option : app.get_options()) {
            options.emplace_back(label_of(*option), option->get_description());
        }
        for (const auto& command : commands)
            subcommands.emplace_back(command.name, command.summary);

        fmt::print("usage: {}{}\n\n{}\n", usage, commands.empty() ? "" : " COMMAND ...", summary);
        print_section("commands", subcommands);
        print_section("arguments", arguments);
        print_section("options", options);
        if (!examples.empty()) fmt::print("\nexample{}:\n", examples.size() > 1 ? "s" : "");
        for (const auto& example : examples) fmt::print("  {}\n", example);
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
    parser_->positionals.push_back({name, help, presence, &target, nullptr});
}

void Arguments::positional(const char* name, std::vector<std::string>& target, const char* help,
                           Presence presence) {
    parser_->positionals.push_back({name, help, presence, nullptr, &target});
}

void Arguments::after_dashes(const char* name, std::vector<std::string>& target, const char* help) {
    parser_->positionals.push_back(
        {std::string("-- ") + name, help, Presence::optional, nullptr, &target, true});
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
        parser_->print_help();
        throw HelpShown();
    } catch (const CLI::ParseError& error) {
        throw misuse(error.what());
    }
    return parser_->app.remaining();
}

void Arguments::parse() {
    std::vector<std::string> words = read_options();
    const auto dashes = std::ranges::find(words, "--");
    for (const auto& word : std::span(words.begin(), dashes)) parser_->refuse_option(word);
    if (dashes != words.end()) {
        const auto rest = words.erase(dashes);
        if (const auto& all = parser_->positionals; !all.empty() && all.back().follows_dashes) {
            all.back().many->assign(rest, words.end());
            words.erase(rest, words.end());
        }
    }

    auto next = words.begin();
    for (const Positional& positional : parser_->positionals) {
        if (next == words.end()) {
            if (positional.presence == Presence::optional) continue;
            throw misuse(fmt::format("`{}` needs {}", parser_->name, positional.name));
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

Arguments::Chosen Arguments::choose(std::span<const Command> commands) {
    parser_->commands = commands;
    parser_->app.prefix_command();
    std::vector<std::string> words = read_options();
    if (words.empty()) throw misuse(fmt::format("`{}` needs a command", parser_->name));
    const std::string word = std::move(words.front());
    words.erase(words.begin());
    parser_->refuse_option(word);

    std::vector<std::string_view> names;
    for (const Command& command : commands) {
        if (word == command.name || (command.alias != nullptr && word == command.alias)) {
            return {command, std::make_unique<Arguments>(parser_->name + " " + command.name,
                                                         command.summary, std::move(words))};
        }
        names.emplace_back(command.name);
    }
    throw parser_->misuse(fmt::format("`{}` has no command '{}'", parser_->name, word),
                          did_you_mean(word, names));
}

int Arguments::dispatch(std::initializer_list<Command> commands, Context& context) {
    const Chosen chosen = choose({commands.begin(), commands.size()});
    return chosen.command.run(*chosen.arguments, context);
}

UsageError Arguments::misuse(const std::string& message) const {
    return parser_->misuse(message);
}

}  // namespace weft::cli
