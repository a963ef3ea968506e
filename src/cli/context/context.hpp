// What commands share, each part made when it is first asked for.
//
// A command pays only for what it touches: `find` reads no recipe and no packages.yaml. Types are
// only declared here, so include the header of each part that you use.
//
// The Context is never destroyed, so no part may leave work, such as a write, to its destructor.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

// clang-format off
namespace weft { struct Layout; }
namespace weft::spec { struct Spec; }
namespace weft::host { struct Host; }
namespace weft::config { struct Concretizer; struct Mirror; struct Packages; struct Repo; }
namespace weft::config { struct Scopes; struct Settings; struct Value; }
namespace weft::recipe { class Index; class Python; }
namespace weft::store { class Store; }
namespace weft::cache { class Catalog; class Service; }
namespace weft::env { struct Environment; }
// clang-format on

namespace weft::cli {

// The options that come before the command.
struct GlobalOptions {
    std::vector<std::string> scopes;    // -C
    std::vector<std::string> settings;  // -c
    bool offline = false;               // --offline, or WEFT_OFFLINE
    std::string environment;            // -e, or the active one: a name or a folder

    // -C and -c, for another weft, which may start in another folder.
    [[nodiscard]] std::vector<std::string> scope_words() const;
};

class Context {
public:
    explicit Context(GlobalOptions options) : options_(std::move(options)) {}

    [[nodiscard]] const GlobalOptions& options() const { return options_; }
    [[nodiscard]] bool offline() const { return options_.offline; }
    const Layout& layout();
    const host::Host& host();

    const env::Environment* environment();  // null if there is none
    const env::Environment& required_environment();

    const recipe::Python& python();
    const recipe::Index& index();      // up to date
    recipe::Index& unchecked_index();  // for Index::while_checking

    store::Store& store();

    std::filesystem::path keyring_folder();
    std::filesystem::path catalog_folder();
    cache::Service& cache_service();
    const cache::Catalog& catalog();  // may ask the mirrors

    // In settings.cpp.
    const config::Scopes& scopes();
    // The same recipes and store, under one more scope: a map of sections.
    Context under(const config::Value& sections);
    const config::Settings& settings();
    const std::vector<config::Repo>& repos();
    const std::vector<config::Mirror>& mirrors();
    const config::Concretizer& concretizer();
    const std::map<std::string, spec::Spec, std::less<>>& toolchains();
    const config::Packages& configured_packages();  // as written; nothing is looked for

    // In packages.cpp: the `packages` section and what was found on the host. Looks for
    // compilers, and says so, if none is configured.
    const config::Packages& packages();

private:
    // Shared pointers, because their types may stay incomplete.
    template <class T, class Make>
    static T& once(std::shared_ptr<T>& slot, Make make) {
        if (!slot) slot.reset(new T(make()));  // not make_shared, which would need a move
        return *slot;
    }

    GlobalOptions options_;
    std::shared_ptr<Layout> layout_;
    std::shared_ptr<host::Host> host_;
    std::shared_ptr<env::Environment> environment_;
    std::shared_ptr<config::Scopes> scopes_;
    std::shared_ptr<config::Settings> settings_;
    std::shared_ptr<std::vector<config::Repo>> repos_;
    std::shared_ptr<std::vector<config::Mirror>> mirrors_;
    std::shared_ptr<config::Concretizer> concretizer_;
    std::shared_ptr<std::map<std::string, spec::Spec, std::less<>>> toolchains_;
    std::shared_ptr<config::Packages> configured_packages_;
    std::shared_ptr<config::Packages> packages_;
    std::shared_ptr<recipe::Python> python_;
    std::shared_ptr<recipe::Index> index_;
    std::shared_ptr<store::Store> store_;
    std::shared_ptr<cache::Service> cache_service_;
    std::shared_ptr<cache::Catalog> catalog_;
};

}  // namespace weft::cli
