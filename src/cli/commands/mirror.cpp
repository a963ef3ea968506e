#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/file_url.hpp"
#include "base/showing.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/context/workers.hpp"
#include "cli/installs/gathering.hpp"
#include "cli/output/json.hpp"
#include "config/mirrors.hpp"
#include "config/place.hpp"
#include "config/settings.hpp"

namespace weft::cli {
namespace {

using config::Value;

constexpr const char* mirror_scope_help =
    "change this scope, and not the environment or the user's";

// They go in all the same: behind an air gap, a mirror without them is of no use.
void warn_of_withheld(Context& context, const std::vector<spec::NodePtr>& nodes) {
    for (const auto& node : recipe_worker(context).withheld(nodes, build::Worker::Form::source)) {
        warn(
            fmt::format("the source of {}@{} may not be redistributed, so keep this mirror private",
                        node->name, node->version.str()));
    }
}

int run_mirror_create(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::string folder;
    bool all = false;
    bool with_dependencies = false;
    bool is_private = false;
    bool unchecked = false;
    SolveOptions solving;
    args.example("weft mirror create -d /shared/mirror -D openmpi");
    args.option("-d,--directory", "FOLDER", folder, "the mirror; by default, the source cache");
    args.flag("-a,--all", all, "all that the environment needs, as with no spec");
    args.flag("-D,--dependencies", with_dependencies, "also what the specs depend on");
    args.flag("--no-checksum", unchecked, "accept a source for which the recipe has no checksum");
    args.flag("--private", is_private, "do not warn of sources that may not be redistributed");
    add_solve_options(args, solving);
    args.positional("SPEC", words, "what to put in it");
    args.parse();
    if (all && !words.empty()) throw args.misuse("give specs or --all, not both");
    if (words.empty() && context.environment() == nullptr)
        throw args.misuse("name a package, or activate an environment");

    auto job = fetching_job(context);
    job.purpose = source::Purpose::mirror;
    job.require_checksum = !unchecked;
    if (is_remote(folder)) throw args.misuse("a mirror is made in a folder");
    folder = path_in(folder);
    job.mirror = folder.empty() ? job.places.cache : fs::absolute(folder).lexically_normal();
    const auto nodes = nodes_to_gather(context, words, with_dependencies, solving);
    if (!is_private) warn_of_withheld(context, nodes);
    make_folders(job.mirror);
    return report_gathered(gather(context, nodes, job), job.mirror);
}

int run_mirror_verify(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::vector<std::string> chosen;
    bool unchecked = false;
    SolveOptions solving;
    args.example("weft -e . mirror verify -d /shared/mirror");
    args.option("-d,--directory", "MIRROR", chosen,
                "a mirror's name, folder or URL; by default, all that are configured");
    args.flag("--no-checksum", unchecked, "accept any file for a source that has no checksum");
    bool json = false;
    args.flag("--json", json, "print what is lacking as JSON");
    add_solve_options(args, solving);
    args.positional("SPEC", words, "with its dependencies; by default, the environment");
    args.parse();
    if (words.empty() && context.environment() == nullptr)
        throw args.misuse("name a package, or activate an environment");

    auto job = fetching_job(context);
    job.purpose = source::Purpose::verify;
    job.require_checksum = !unchecked;
    if (!chosen.empty()) job.places.mirrors.clear();
    for (const std::string& text : chosen) {
        const auto named = std::ranges::find(context.mirrors(), text, &config::Mirror::name);
        job.places.mirrors.push_back(named != context.mirrors().end() ? named->fetch.url
                                                                      : config::mirror_url(text));
    }
    if (job.places.mirrors.empty()) throw Error("no mirror has sources", "name one with -d");

    const auto gathered = gather(context, nodes_to_gather(context, words, true, solving), job);
    Json lacks = Json::array();
    for (const auto& [name, failure] : gathered.lacks) {
        const bool was_sought = !failure.places.empty();
        const char* state = !was_sought ? "unproved" : failure.unavailable ? "missing" : "damaged";
        const std::string why = fit_to_show(was_sought ? failure.places : failure.message);
        lacks.push_back({{"source", name}, {"state", state}, {"message", why}});
        if (!json) fmt::print("{} {}\n  {}\n", state, name, why);
    }
    if (json) print_json(lacks);
    const auto total = plural(gathered.fetched.size() + gathered.lacks.size(), "source");
    if (!gathered.lacks.empty()) {
        throw Error(
            fmt::format("{} of {} cannot be had from the mirror", gathered.lacks.size(), total),
            "`weft mirror create` adds what is missing and replaces what is damaged");
    }
    info(fmt::format("the mirror is complete: {} checked", total));
    return 0;
}

int run_mirror_add(Arguments& args, Context& context) {
    std::string scope;
    std::string type;
    std::string name;
    std::string url;
    std::optional<bool> is_signed;
    bool autopush = false;
    std::string user;
    std::string user_variable;
    std::string password_variable;
    args.example("weft mirror add site /shared/mirror");
    args.example("weft mirror add --unsigned scratch /scratch/cache");
    args.option("--scope", "SCOPE", scope, mirror_scope_help);
    args.choice("--type", {"source", "binary"}, type, "use it for these only");
    args.flag(
        "--signed", [&] { is_signed = true; }, "its binaries are signed, as by default");
    args.flag(
        "--unsigned", [&] { is_signed = false; }, "neither sign nor check its binaries");
    args.flag("--autopush", autopush, "push each package that is built");
    args.option("--oci-username", "USER", user, "who to be at the registry");
    args.option("--oci-username-variable", "VAR", user_variable, "the variable that says who");
    args.option("--oci-password-variable", "VAR", password_variable,
                "the variable that holds the password or token");
    args.exclusive({"--signed", "--unsigned"});
    args.exclusive({"--oci-username", "--oci-username-variable"});
    args.positional("NAME", name, "what to call it", Presence::required);
    args.positional("URL", url, "its URL or folder", Presence::required);
    args.parse();
    if (name.empty() || url.empty()) throw args.misuse("a mirror needs a name and a URL");

    if (password_variable.empty() != (user.empty() && user_variable.empty()))
        throw args.misuse("a user name and --oci-password-variable go together");

    Value entry = Value::map({Value::of(config::mirror_url(url)).named("url")});
    auto& keys = entry.items;
    if (!type.empty())
        keys.push_back(Value::of("false").named(type == "source" ? "binary" : "source"));
    if (is_signed) keys.push_back(Value::of(*is_signed ? "true" : "false").named("signed"));
    if (autopush) keys.push_back(Value::of("true").named("autopush"));
    if (!password_variable.empty()) {
        const Value id = user.empty() ? Value::of(user_variable).named("id_variable")
                                      : Value::of(user).named("id");
        keys.push_back(Value::map({id, Value::of(password_variable).named("secret_variable")})
                           .named("access_pair"));
    }
    if (keys.size() == 1) entry = Value(keys.front());
    const auto place = config::place_of(config::scope_named(context.scopes(), scope));
    config::edit_section(place, "mirrors", [&](config::Document& document) {
        if (const Value* old = document.find({"mirrors", name}))
            throw old->error("this mirror exists already",
                             "remove it first, or choose another name");
        document.insert({"mirrors"}, Value(entry).named(name), config::Document::End::front);
        return true;
    });
    info(
        fmt::format("Added the mirror {} to {}", name, config::file_of(place, "mirrors").string()));
    return 0;
}

int run_mirror_remove(Arguments& args, Context& context) {
    std::string scope;
    std::string name;
    args.example("weft mirror remove site");
    args.option("--scope", "SCOPE", scope, mirror_scope_help);
    args.positional("MIRROR", name, "the mirror to forget; its files stay", Presence::required);
    args.parse();

    const auto place = config::place_of(config::scope_named(context.scopes(), scope));
    const auto file = config::file_of(place, "mirrors").string();
    if (config::edit_section(place, "mirrors", [&](config::Document& document) {
            return document.remove({"mirrors", name});
        })) {
        info(fmt::format("Removed the mirror {} from {}", name, file));
        return 0;
    }
    const auto elsewhere = std::ranges::find(context.mirrors(), name, &config::Mirror::name);
    throw Error(fmt::format("{} has no mirror '{}'", file, name),
                elsewhere == context.mirrors().end()
                    ? "see `weft mirror list`"
                    : "it is set at " + elsewhere->origin.str() + ": name that scope with --scope");
}

int run_mirror_list(Arguments& args, Context& context) {
    std::string scope;
    args.example("weft mirror list");
    args.option("--scope", "SCOPE", scope, "show only those of this scope");
    bool json = false;
    args.flag("--json", json, "print the list as JSON");
    args.parse();

    config::Scopes scopes = context.scopes();
    if (!scope.empty()) scopes.list = {config::scope_named(context.scopes(), scope)};
    std::vector<std::vector<std::string>> rows;
    Json all = Json::array();
    for (const auto& mirror : config::read_mirrors(scopes)) {
        const std::string& url = mirror.fetch.url.empty() ? mirror.push.url : mirror.fetch.url;
        rows.push_back({mirror.name, fmt::format("[{}{}] {}", mirror.source ? 's' : ' ',
                                                 mirror.binary ? 'b' : ' ', fit_to_show(url))});
        all.push_back({{"name", mirror.name},
                       {"url", fit_to_show(url)},
                       {"source", mirror.source},
                       {"binary", mirror.binary}});
    }
    if (rows.empty()) info("No mirrors configured");
    fmt::print("{}", json ? json_text(all) + "\n" : table(rows));
    return 0;
}

int run_mirror(Arguments& args, Context& context) {
    args.example("weft mirror create -d /shared/mirror -D openmpi");
    return args.dispatch(
        {{"create", "put sources into a mirror", run_mirror_create},
         {"verify", "prove that a mirror holds all that an install needs", run_mirror_verify},
         {"add", "use a mirror", run_mirror_add},
         {"remove", "stop using a mirror", run_mirror_remove, "rm"},
         {"list", "list the mirrors, in the order they are tried", run_mirror_list, "ls"}},
        context);
}

}  // namespace

extern const Command mirror_command{"mirror", "make, check and use mirrors of sources", run_mirror};

}  // namespace weft::cli
