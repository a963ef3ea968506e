#include "config/mirrors.hpp"

#include <algorithm>

#include "base/file_url.hpp"
#include "config/section.hpp"

namespace weft::config {
namespace {

void read_access_pair(const Value& pair, Connection& connection) {
    if (pair.is(Value::Kind::list)) {
        if (pair.items.size() != 2) throw pair.mistyped("a user name and a password");
        connection.user = {pair.items[0].scalar};  // Spack once wrote two nulls for none
        connection.password = {pair.items[1].scalar};
        return;
    }
    refuse_unknown_keys(pair, {"id", "id_variable", "secret_variable"});
    const Value* id = pair.find("id");
    connection.user = id != nullptr
                          ? Connection::Credential{id->text()}
                          : Connection::Credential{.variable = pair.required("id_variable").text()};
    connection.password = {.variable = pair.required("secret_variable").text()};
}

// A mirror's own keys, or those of its `fetch` or `push`, which are laid over them.
void read_connection(Section& section, const Value& value, Connection& connection) {
    if (const Value* place = value.is(Value::Kind::map) ? value.find("url") : &value) {
        const std::string url = section.expanded(*place);
        connection.url = is_remote(url) ? url : file_url(section.path(*place));
    }
    if (!value.is(Value::Kind::map)) return;
    section.check_keys(value,
                       {"url", "fetch", "push", "source", "binary", "signed", "autopush", "view",
                        "access_pair", "include_binary", "exclude_binary"},
                       {"profile", "endpoint_url", "access_token_variable"});
    if (const Value* view = value.find("view")) connection.view = view->text();
    if (const Value* pair = value.find("access_pair")) read_access_pair(*pair, connection);
    if (const Value* specs = value.find("include_binary")) connection.include = specs_of(*specs);
    if (const Value* specs = value.find("exclude_binary")) connection.exclude = specs_of(*specs);
}

void read_mirror_keys(Section& section, const Value& entry, Mirror& mirror) {
    for (const auto& [key, flag] : {std::pair{"source", &mirror.source},
                                    {"binary", &mirror.binary},
                                    {"signed", &mirror.is_signed},
                                    {"autopush", &mirror.autopush}}) {
        if (const Value* value = entry.find(key)) *flag = value->boolean();
    }
    if (const Value* fetch = entry.find("fetch")) read_connection(section, *fetch, mirror.fetch);
    if (const Value* push = entry.find("push")) read_connection(section, *push, mirror.push);
}

}  // namespace

bool Connection::admits(const spec::Node& node, const spec::Provides& provides) const {
    const auto matches = [&](const spec::Spec& filter) { return node.satisfies(filter, provides); };
    return (include.empty() || std::ranges::any_of(include, matches)) &&
           std::ranges::none_of(exclude, matches);
}

std::string mirror_url(const std::string& text) {
    if (is_remote(text) || text.starts_with("file:/") || text.find_first_of("$~") == 0) return text;
    return file_url(std::filesystem::absolute(text).lexically_normal());
}

std::vector<Mirror> read_mirrors(const Scopes& scopes) {
    Section section(scopes, "mirrors");
    std::vector<Mirror> mirrors;
    for (const Value& entry : section.root().entries()) {
        Mirror& mirror = mirrors.emplace_back(Mirror{.name = entry.key, .origin = entry.origin()});
        read_connection(section, entry, mirror.fetch);
        mirror.push = mirror.fetch;
        if (entry.is(Value::Kind::map)) read_mirror_keys(section, entry, mirror);
        if (mirror.fetch.url.empty() && mirror.push.url.empty())
            throw entry.error("a mirror needs 'url', 'fetch' or 'push'");
    }
    return mirrors;
}

}  // namespace weft::config
