// All that completion knows is here and in each command's Usage, so the shells' scripts only pass
// words along. What a value is, is told by its placeholder in the help, such as ENV or FILE.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/showing.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/environments/environments.hpp"
#include "cli/program.hpp"
#include "cli/spec_completion.hpp"
#include "config/catalog.hpp"
#include "config/check.hpp"
#include "config/mirrors.hpp"
#include "config/scopes.hpp"
#include "config/section.hpp"
#include "config/settings.hpp"
#include "config/variables.hpp"
#include "recipe/index.hpp"

namespace weft::cli {
namespace {

// A Tab must not hang the prompt, as on a repository that has no index yet.
constexpr unsigned seconds_for_a_tab = 5;

// The words before the one that is being typed.
struct LineSoFar {
    Usage usage = usage_of({});
    std::vector<std::string> global_options;
    std::vector<std::string> arguments;
    std::string awaited;  // the placeholder of the last option, if its value is yet to come
    bool has_dashes = false;

    explicit LineSoFar(const std::vector<std::string>& words) {
        std::vector<std::string> command;
        for (const std::string& word : words) {
            if (!awaited.empty() || (word.starts_with('-') && word != "--" && !has_dashes)) {
                awaited = awaited.empty() ? value_after(word) : "";
                if (command.empty()) global_options.push_back(word);
            } else if (word == "--") {
                has_dashes = true;
            } else if (const Usage::Subcommand* chosen = usage.command(word)) {
                command.push_back(chosen->name);
                usage = usage_of(command);
            } else {
                arguments.push_back(word);
            }
        }
        if (command.empty() && !awaited.empty()) global_options.pop_back();
    }

    // The placeholder of the value that must follow: of `-f` and `-yf`, but not of `-j4`.
    [[nodiscard]] std::string value_after(std::string word) const {
        const auto value_of = [&](const std::string& name) {
            const Usage::Option* option = usage.option(name);
            return option == nullptr ? "" : option->value;
        };
        while (word.size() > 2 && word[1] != '-' && value_of(word.substr(0, 2)).empty())
            word.erase(1, 1);
        return value_of(word);
    }

    // Null if the command takes no more.
    [[nodiscard]] const Usage::Positional* positional() const {
        const auto& all = usage.positionals;
        if (has_dashes && !all.empty() && all.back().follows_dashes) return &all.back();
        for (std::size_t at = 0; at < all.size(); ++at) {
            if (at == arguments.size() || all[at].is_repeated) return &all[at];
        }
        return nullptr;
    }
};

struct Offer {
    std::string_view paths = "none";  // or "files", or "folders"
    std::vector<Candidate> candidates;

    template <class Names>
    Offer& with(const Names& names) {
        for (const auto& name : names) candidates.push_back({std::string(name)});
        return *this;
    }

    template <class Things>
    Offer& with_names_of(const Things& things) {
        for (const auto& thing : things) candidates.push_back({std::string(thing.name)});
        return *this;
    }
};

Offer commands_of(const Usage& usage) {
    Offer offer;
    for (const auto& each : usage.commands) offer.candidates.push_back({each.name, each.summary});
    return offer;
}

// The next key of "config:install_tree:", among those that have a value or a default.
Offer keys_after(std::string_view word, Context& context) {
    Offer offer;
    const std::string path(word.substr(0, word.rfind(':') + 1));
    const auto keys = split(word, ':');
    if (path.empty()) {
        for (const auto name : config::section_names())
            offer.candidates.push_back({fmt::format("{}:", name)});
    }
    if (path.empty() || std::ranges::count(config::section_names(), keys.front()) == 0)
        return offer;
    const std::string name(keys.front());
    const config::Section section(context.scopes(), name,
                                  config::defaults_of(context.scopes(), name));
    const config::Value* map = &section.root();
    const auto is_map = [&] { return map != nullptr && map->is(config::Value::Kind::map); };
    for (std::size_t at = 1; at + 1 < keys.size() && is_map(); ++at) map = map->find(keys[at]);
    if (!is_map()) return offer;
    for (const config::Value& entry : map->entries())
        offer.candidates.push_back({path + entry.key + ':'});
    return offer;
}

Offer values_for(std::string_view placeholder, Context& context,
                 const std::vector<std::string>& earlier, std::string_view word) {
    const auto is = [&](std::string_view names) {
        return std::ranges::count(split_words(names), placeholder) > 0;
    };
    if (placeholder.find('|') != std::string_view::npos)
        return Offer().with(split(placeholder, '|'));
    if (is("SPEC PACKAGE") || placeholder == "SPEC WHAT")
        return {.candidates = complete_spec(context, Among::recipes, earlier, word)};
    if (is("INSTALLED_SPEC"))
        return {.candidates = complete_spec(context, Among::installs, earlier, word)};
    if (is("VIRTUAL")) return Offer().with(context.unchecked_index().virtuals());
    if (is("NAMESPACE")) return Offer().with_names_of(context.unchecked_index().repositories());
    if (is("REPOSITORY")) return Offer().with_names_of(context.repos());
    if (is("SCOPE")) return Offer().with_names_of(context.scopes().list);
    if (is("SHELL")) return Offer().with(split_words("bash zsh sh fish csh tcsh"));
    if (is("SECTION")) return Offer().with(config::section_names());
    if (is("SETTING")) return keys_after(word, context);
    if (is("MIRROR")) return Offer{"folders"}.with_names_of(context.mirrors());
    if (is("ENV")) return Offer{"folders"}.with(environment_names(environments_root(context)));
    if (is("FOLDER PATH ROOT SOURCE DESTINATION")) return {"folders"};
    if (is("FILE FROM URL SCRIPT")) return {"files"};
    return {};
}

Offer offer_for(const std::vector<std::string>& words, std::string_view word) {
    const LineSoFar line(words);
    Context context([&] {
        GlobalOptions options = global_options_in(line.global_options);
        options.offline = true;
        // The shell has not expanded ~ and $NAME yet.
        const auto home = config::Home::from_environment();
        for (std::string& each : options.scopes) each = config::expand_variables(each, home).text;
        options.environment = config::expand_variables(options.environment, home).text;
        return options;
    }());
    if (!line.awaited.empty()) return values_for(line.awaited, context, {}, word);
    if (word.starts_with('-') && !line.has_dashes) {
        Offer offer;
        const auto assigned = split_once(word, '=');
        if (const auto* option = assigned ? line.usage.option(assigned->first) : nullptr) {
            offer = values_for(option->value, context, {}, assigned->second);
            for (Candidate& each : offer.candidates)
                each.word = fmt::format("{}={}", assigned->first, each.word);
            return offer;
        }
        for (const Usage::Option& option : line.usage.options) {
            for (const std::string& name : option.names)
                offer.candidates.push_back({name, option.help});
        }
        return offer;
    }
    if (!line.usage.commands.empty())
        return line.arguments.empty() ? commands_of(line.usage) : Offer();
    const Usage::Positional* positional = line.positional();
    if (positional == nullptr) return {};
    if (positional->name == "COMMAND")
        return positional->follows_dashes ? Offer{"files"} : commands_of(usage_of(line.arguments));
    return values_for(positional->name, context, line.arguments, word);
}

// bash puts a candidate on the line as it is, and recipes and settings may name anything.
bool is_plain_word(std::string_view word) {
    return std::ranges::all_of(word, [](unsigned char each) {
        return std::isalnum(each) != 0 || each >= 0x80 ||
               std::string_view("-_.,:=@+~^%/").find(static_cast<char>(each)) != std::string::npos;
    });
}

int run_complete(Arguments& args, Context& /*context*/) {
    std::vector<std::string> words;
    args.example("weft complete -- install openmpi fabrics=u");
    args.after_dashes("WORD", words, "what follows `weft`, up to the cursor");
    args.parse();
    const std::string word = words.empty() ? "" : words.back();
    if (!words.empty()) words.pop_back();

    ::alarm(seconds_for_a_tab);
    const Offer offer = offer_for(words, word);
    fmt::print("{}\n", offer.paths);
    std::set<std::string_view> seen;
    for (const auto& [text, help] : offer.candidates) {
        if (!text.starts_with(word) || !is_plain_word(text.substr(word.size())) ||
            !seen.insert(text).second)
            continue;
        fmt::print("{}{}{}\n", text, help.empty() ? "" : "\t",
                   fit_to_show(join(split_words(help), " ")));
    }
    return 0;
}

}  // namespace

extern const Command complete_command{"complete", "for shells: list what may be typed next",
                                      run_complete};

}  // namespace weft::cli
