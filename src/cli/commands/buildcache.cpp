#include <fmt/core.h>

#include <algorithm>
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cache/catalog.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/installs/caches.hpp"
#include "cli/installs/installed.hpp"
#include "cli/output/install_listing.hpp"
#include "cli/output/json.hpp"
#include "env/lock.hpp"
#include "host/host.hpp"
#include "spec/json.hpp"
#include "spec/target.hpp"

namespace weft::cli {
namespace {

struct Selection {
    std::string only;
    std::optional<bool> build_dependencies;  // by default, those that are installed
    bool allow_missing = false;
};

std::vector<spec::NodePtr> roots_to_push(Context& context, const std::vector<std::string>& words) {
    if (words.empty())
        return env::nodes_of(env::Lock::read(context.environment()->lock_file()).all());
    std::vector<spec::NodePtr> roots;
    for (const spec::Spec& wanted : spec::Spec::parse_arguments(words))
        roots.push_back(one_install(context, wanted).node);
    return roots;
}

std::vector<spec::NodePtr> nodes_to_push(const std::vector<spec::NodePtr>& roots,
                                         const store::Store& store, const Selection& selection) {
    constexpr spec::DepTypes to_run = spec::dep::link | spec::dep::run;
    const auto needed =
        spec::postorder(roots, selection.build_dependencies == true ? spec::dep::all : to_run);
    const auto is_among = [](const std::vector<spec::NodePtr>& list, const spec::NodePtr& node) {
        return std::ranges::count(list, node->hash, &spec::Node::hash) > 0;
    };
    std::vector<spec::NodePtr> nodes;
    std::vector<std::string> missing;
    for (const auto& node :
         selection.build_dependencies == false ? needed : spec::postorder(roots)) {
        if (node->external ||
            selection.only == (is_among(roots, node) ? "dependencies" : "package"))
            continue;
        if (store.has(*node)) {
            nodes.push_back(node);
        } else if (is_among(needed, node)) {
            missing.push_back(node->name);
        }
    }
    if (missing.empty()) return nodes;
    const std::string message = "not installed: " + join(missing, ", ");
    if (!selection.allow_missing) throw Error(message, "--allow-missing pushes the rest");
    warn(message);
    return nodes;
}

int run_buildcache_push(Arguments& args, Context& context) {
    std::string mirror;
    std::vector<std::string> words;
    Selection selection;
    PushRequest request;
    args.example("weft buildcache push --update-index site openmpi");
    args.flag("-f,--force", request.options.force, "replace what the cache has");
    args.flag(
        "-u,--unsigned", [&] { request.is_signed = false; }, "do not sign");
    args.flag(
        "--signed", [&] { request.is_signed = true; }, "sign, whatever the mirror says");
    args.option("-k,--key", "KEY", request.key, "sign with this key");
    args.exclusive({"--unsigned", "--signed", "--key"});
    args.flag("--update-index,--rebuild-index", request.update_index, "then let solves see them");
    args.choice("--only", {"package", "dependencies"}, selection.only, "push just these");
    args.flag(
        "--with-build-dependencies", [&] { selection.build_dependencies = true; },
        "insist on them; by default, those that are installed go too");
    args.flag(
        "--without-build-dependencies", [&] { selection.build_dependencies = false; },
        "push only what is needed to run");
    args.exclusive({"--with-build-dependencies", "--without-build-dependencies"});
    args.flag("--allow-missing", selection.allow_missing, "pass over what is not installed");
    args.flag("--fail-fast", request.options.fail_fast, "stop at the first failure");
    args.flag("--private", request.is_private, "also push what may not be redistributed");
    args.option("-j,--jobs", "N", request.options.jobs, "pack at most N at once");
    args.positional("MIRROR", mirror, "a mirror's name, folder or URL", Presence::required);
    args.positional("INSTALLED_SPEC", words,
                    "what to push; in an environment, by default all of it");
    args.parse();
    if (words.empty() && context.environment() == nullptr)
        throw args.misuse("name a package, or activate an environment");

    const config::Mirror target = mirror_named(context, mirror);
    push_to(context, target,
            nodes_to_push(roots_to_push(context, words), context.store(), selection), request);
    if (!request.update_index)
        info(fmt::format("solves will see them after `weft buildcache update-index {}`",
                         target.name));
    return 0;
}

bool is_for(const host::Host& host, const spec::Node& node) {
    const spec::Target* target = spec::find_target(node.arch.target);
    return node.arch.platform == host.platform && node.arch.os == host.os && target != nullptr &&
           &target->family() == &spec::find_target(host.target)->family();
}

int run_buildcache_list(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::size_t hash_length = 0;
    bool variants = false;
    bool namespaces = false;
    bool everywhere = false;
    bool json = false;
    args.example("weft buildcache list -l openmpi");
    args.flag(
        "-l,--long", [&] { hash_length = 7; }, "show the start of each hash");
    args.flag(
        "-L,--very-long", [&] { hash_length = std::string::npos; }, "show whole hashes");
    args.flag("-v,--variants", variants, "show variants");
    args.flag("-N,--namespaces", namespaces, "show each recipe's repository");
    args.flag("-a,--allarch", everywhere, "also what is for other systems and processors");
    args.flag("--json", json, "print a list of spec.json nodes");
    args.positional("SPEC", words, "only what matches one of these");
    args.parse();

    const cache::Catalog catalog(context.mirrors(), context.cache_service(),
                                 context.catalog_folder(), 0, provides_in(context));
    auto specs = spec::Spec::parse_arguments(words);
    if (specs.empty()) specs.emplace_back();
    std::vector<store::Install> found;
    for (const spec::Spec& wanted : specs) {
        for (auto& node : wanted.name.empty() ? catalog.all() : catalog.named(wanted.name)) {
            if (node->satisfies(wanted) && (everywhere || is_for(context.host(), *node)))
                found.push_back({std::move(node)});
        }
    }
    sort_installs(found);
    const auto pattern = fmt::format("{}{{@version}}{}", namespaces ? "{fullname}" : "{name}",
                                     variants ? "{variants}" : "");
    if (json) {
        print_nodes_as_json(nodes_to_list(found, false));
    } else {
        fmt::print("{}", Listing{context.store(), pattern, hash_length}.grouped(found));
    }
    if (found.empty() && !json)
        info(everywhere ? "no index lists any"
                        : "no index lists any for this system; try --allarch");
    return catalog.is_in_doubt() ? 1 : 0;
}

int run_buildcache_update_index(Arguments& args, Context& context) {
    std::string name;
    bool keys = false;
    args.example("weft buildcache update-index site");
    args.flag("-k,--keys", keys, "also list its keys again");
    args.positional("MIRROR", name, "a mirror's name, folder or URL", Presence::required);
    args.parse();

    const config::Mirror mirror = mirror_named(context, name);
    const auto remote = cache::Remote::of(mirror, mirror.push);
    if (const auto folder = remote.folder(); folder && !std::filesystem::is_directory(*folder))
        throw Error(folder->string() + " is not a folder");
    update_index_of(context, mirror);
    if (keys && !remote.is_registry())
        cache::publish_keys(context.cache_service(), remote, keyring_of(context), {});
    return 0;
}

int run_buildcache_keys(Arguments& args, Context& context) {
    std::vector<std::string> names;
    bool install = false;
    bool trust = false;
    args.example("weft buildcache keys --install --trust");
    args.flag("-i,--install", install, "with --trust, add them to weft's keys");
    args.flag("-t,--trust", trust, "accept whatever they sign");
    args.flag(
        "-f,--force", [] {}, "download them again, as is always done");
    args.flag(
        "-y,--yes-to-all", [] {}, "do not ask, as is never done");
    bool json = false;
    args.flag("--json", json, "print the list as JSON");
    args.positional("MIRROR", names, "names, folders or URLs; by default, every mirror");
    args.parse();

    auto mirrors = names.empty() ? context.mirrors() : std::vector<config::Mirror>();
    for (const std::string& name : names) mirrors.push_back(mirror_named(context, name));
    Json all = Json::array();
    int status = 0;
    for (const config::Mirror& mirror : mirrors) {
        const auto remote = cache::Remote::of(mirror, mirror.fetch);
        if (!mirror.binary || !remote.may_hold_binaries()) continue;
        std::map<std::string, std::string> keys;
        try {
            keys = cache::fetch_keys(context.cache_service(), remote);
        } catch (const Error& error) {
            print_error(fmt::format("cannot get the keys of {}: {}", mirror.name, error.what()),
                        error.hint());
            status = 1;
        }
        for (const auto& [fingerprint, text] : keys) {
            all.push_back({{"fingerprint", fingerprint}, {"mirror", mirror.name}});
            if (!install || !trust) {
                if (!json) fmt::print("{} {}\n", fingerprint, mirror.name);
                continue;
            }
            for (const cache::Key& key : keyring_of(context).import(text, cache::Secret::no))
                info(fmt::format("trusting {} {}", key.fingerprint, key.owner));
        }
    }
    if (json) print_json(all);
    if (all.empty()) info("no mirror offers a key");
    if (!all.empty() && !(install && trust)) info("--install --trust accepts what they sign");
    return status;
}

int run_buildcache(Arguments& args, Context& context) {
    args.example("weft buildcache push --update-index site openmpi");
    return args.dispatch(
        {{"push", "put installs into a binary cache", run_buildcache_push, "create"},
         {"list", "list what the caches hold", run_buildcache_list},
         {"update-index", "index a cache's packages for solves", run_buildcache_update_index,
          "rebuild-index"},
         {"keys", "list the caches' keys, or trust them", run_buildcache_keys}},
        context);
}

}  // namespace

extern const Command buildcache_command{"buildcache", "share built packages", run_buildcache};

}  // namespace weft::cli
