#include "cli/context/context.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/layout.hpp"
#include "base/process.hpp"
#include "base/terminal.hpp"
#include "cache/catalog.hpp"
#include "cli/context/package_access.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/environments/environments.hpp"
#include "config/install_tree.hpp"
#include "config/mirrors.hpp"
#include "config/settings.hpp"
#include "host/host.hpp"
#include "recipe/clone.hpp"
#include "recipe/index.hpp"
#include "store/options.hpp"
#include "store/store.hpp"

namespace weft::cli {
namespace {

std::vector<recipe::Repository> open_entry(const config::Repo& entry, bool offline) {
    try {
        return recipe::open_repositories(
            entry, offline ? recipe::Network::offline : recipe::Network::allowed);
    } catch (const Error& error) {
        if (entry.embedded || !error.hint().empty()) throw;
        throw Error(error.what(), fmt::format("{} lists it; `weft repo remove {}` takes it out",
                                              entry.origin.str(), entry.name));
    }
}

}  // namespace

std::vector<std::string> GlobalOptions::scope_words() const {
    std::vector<std::string> words;
    words.reserve(scopes.size() + settings.size());
    for (const std::string& folder : scopes)
        words.push_back("--config-scope=" + std::filesystem::absolute(folder).string());
    for (const std::string& setting : settings) words.push_back("--config=" + setting);
    return words;
}

const Layout& Context::layout() {
    return once(layout_, Layout::of_this_program);
}

const host::Host& Context::host() {
    return once(host_, host::Host::detect);
}

const env::Environment* Context::environment() {
    if (options_.environment.empty()) return nullptr;
    return &once(environment_, [&] { return find_environment(*this, options_.environment); });
}

const env::Environment& Context::required_environment() {
    if (const env::Environment* active = environment()) return *active;
    std::error_code ignored;
    throw Error(
        "this command needs an environment",
        std::filesystem::exists(env::manifest_name, ignored)
            ? "for the one in this folder, use `weft -e .` or `weft env activate .`"
            : "name one with `weft -e NAME`, or activate one with `weft env activate NAME`");
}

const recipe::Python& Context::python() {
    return once(python_, [&] {
        std::vector<recipe::Repository> all;
        for (const auto& entry : repos())
            std::ranges::move(open_entry(entry, offline()), std::back_inserter(all));
        return recipe::Python(layout(), recipe::layered(all));
    });
}

recipe::Index& Context::unchecked_index() {
    return once(index_, [&] { return recipe::Index(python(), settings().misc_cache / "index"); });
}

const recipe::Index& Context::index() {
    auto& index = unchecked_index();
    index.refresh();
    return index;
}

store::Store& Context::store() {
    return once(store_, [&] {
        const auto& root = settings().install_root;
        auto tree = config::read_install_tree(scopes());
        store::Options options{.padded_length = tree.padded_length,
                               .upstreams = config::read_upstreams(scopes()),
                               .cache = settings().misc_cache / "upstreams",
                               .access = access_from(scopes(), tree.allow_sgid)};
        for (auto& [when, pattern, where] : tree.projections)
            options.projections.push_back({std::move(when), std::move(pattern), std::move(where)});
        options.mends_index = true;
        options.provides = provides_in(*this);
        return store::Store(root, options);
    });
}

std::filesystem::path Context::keyring_folder() {
    return std::filesystem::absolute(
        get_env("WEFT_GNUPGHOME").value_or(scopes().home.data / "gpg"));
}

std::filesystem::path Context::catalog_folder() {
    return settings().misc_cache / "binary-caches";
}

cache::Service& Context::cache_service() {
    return once(cache_service_, [&] {
        return cache::Service(layout().cache_program(), {keyring_folder(), layout().sbang_script(),
                                                         settings().connect_timeout});
    });
}

// A solve can do without caches, so a mistake among the mirrors does not stop it.
const cache::Catalog& Context::catalog() {
    return once(catalog_, [&] {
        std::vector<config::Mirror> usable;
        try {
            usable = mirrors();
        } catch (const Error& error) {
            warn(fmt::format("no binary cache is used: {}", error.what()));
        }
        return cache::Catalog(usable, cache_service(), catalog_folder(),
                              settings().binary_index_ttl, provides_in(*this));
    });
}

}  // namespace weft::cli
