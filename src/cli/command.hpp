// How a command declares and reads its arguments.
//
// A command is one file, commands/NAME.cpp, that defines `NAME_command`; the build makes the table.
//
//     int run_find(Arguments& args, Context& context) {
//         bool paths = false;
//         std::vector<std::string> specs;
//         args.example("weft find -p openmpi");
//         args.flag("-p,--paths", paths, "show where each is installed");
//         args.positional("SPEC", specs, "show only what matches");
//         args.parse();
//         ...
//     }
//     extern const Command find_command{"find", "list installed packages", run_find};
//
// A value's placeholder also says how it is completed: see commands/complete.cpp.
//
// Only the command that was asked for is set up, which keeps start-up short. CLI11 does the parsing
// but stays out of this header, since it costs ten seconds to compile.
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "cli/usage.hpp"

namespace weft::cli {

class Arguments;
class Context;

// `Shared` is what it is handed: the Context, or that with the options that came before its name.
template <class Shared>
struct CommandOn {
    const char* name;
    const char* summary;
    int (*run)(Arguments&, Shared&);  // returns the exit status
    const char* alias = nullptr;
};

using Command = CommandOn<Context>;

// Every command in commands/, sorted by name.
std::span<const Command> all_commands();

// Wrong usage: `main` prints it and exits with status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

// Thrown for --help and --version, so that the command does not go on. `main` answers them.
struct HelpAsked : std::exception {
    explicit HelpAsked(Usage of) : usage(std::move(of)) {}
    Usage usage;
};
struct VersionAsked : std::exception {};

enum class Presence { optional, required };

class Arguments {
public:
    // `name` is what the user typed to get here, such as "weft repo add".
    Arguments(std::string name, std::string summary, std::vector<std::string> words);
    Arguments(const Arguments&) = delete;
    Arguments& operator=(const Arguments&) = delete;
    ~Arguments();

    void example(std::string command_line);

    // `names` is a list such as "-j,--jobs". A target keeps its value unless the user gives one.
    void flag(const char* names, bool& target, const char* help);
    void flag(const char* names, std::function<void()> action, const char* help);
    // `--name` sets it to "", and `--name=VALUE` to that.
    void flag(const char* names, std::optional<std::string>& target, const char* help);
    void option(const char* names, const char* value_name, std::string& target, const char* help);
    void option(const char* names, const char* value_name, std::optional<std::string>& target,
                const char* help);
    // May be repeated, with one value each time.
    void option(const char* names, const char* value_name, std::vector<std::string>& target,
                const char* help);
    // A whole number from 1 up.
    void option(const char* names, const char* value_name, int& target, const char* help);
    void choice(const char* names, std::vector<std::string> choices, std::string& target,
                const char* help);
    void positional(const char* name, std::string& target, const char* help,
                    Presence presence = Presence::optional);
    // Takes the remaining words untouched. Options may come before, between or after them.
    void positional(const char* name, std::vector<std::string>& target, const char* help,
                    Presence presence = Presence::optional);
    // Takes the words that follow `--`, which would otherwise be positional like the rest.
    void after_dashes(const char* name, std::vector<std::string>& target, const char* help);
    // The only positional: all from the first word that is no option, later options too.
    void the_rest(const char* name, std::vector<std::string>& target, const char* help);
    // Refuses more than one of these options, which are named as in "--json".
    void exclusive(std::initializer_list<const char*> names);

    // Fills in the targets. Throws UsageError or HelpAsked.
    void parse();

    // Instead of parse(): reads the options up to the first other word, which must name one of
    // `commands`, and runs that on the rest.
    template <class Shared>
    int dispatch(std::initializer_list<CommandOn<Shared>> commands, Shared& shared) {
        const Chosen chosen = choose(std::span(commands));
        return commands.begin()[chosen.index].run(*chosen.arguments, shared);
    }

    // The first half of dispatch().
    struct Chosen {
        std::size_t index;
        std::unique_ptr<Arguments> arguments;
    };
    template <class Shared>
    Chosen choose(std::span<const CommandOn<Shared>> commands) {
        std::vector<Usage::Subcommand> listed;
        listed.reserve(commands.size());
        for (const auto& each : commands)
            listed.push_back({each.name, each.summary, each.alias != nullptr ? each.alias : ""});
        return choose_among(std::move(listed));
    }

    // Throws a UsageError if `word`, here, is a command or an option that only Spack has.
    void refuse_absent(const std::string& word) const;

    // For a mistake that only the command can see: `throw args.misuse("...")`.
    [[nodiscard]] UsageError misuse(const std::string& message) const;

private:
    struct Parser;

    Chosen choose_among(std::vector<Usage::Subcommand> commands);
    std::vector<std::string> read_options();  // returns the other words

    std::unique_ptr<Parser> parser_;
};

}  // namespace weft::cli
