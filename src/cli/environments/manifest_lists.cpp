#include "cli/environments/manifest_lists.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "config/section.hpp"
#include "config/when.hpp"
#include "config/yaml.hpp"

namespace weft::cli {
namespace {

using config::Document;
using config::Value;

bool is_plain_spec(const Value& item) {
    return item.is(Value::Kind::scalar) && !item.scalar.starts_with('$');
}

}  // namespace

bool add_to_list(Document& manifest, const Document::Path& path,
                 const std::vector<spec::Spec>& specs) {
    bool changed = false;
    for (const spec::Spec& spec : specs) {
        const auto is_it = [&](const Value& item) {
            return is_plain_spec(item) && config::spec_of(item) == spec;
        };
        const Value* list = manifest.find(path);
        if (list != nullptr && std::ranges::any_of(list->elements(), is_it)) {
            info(fmt::format("{} is in {} already", spec.str(), path.back()));
            continue;
        }
        manifest.insert(path, Value::of(spec.str()), Document::End::back);
        info(fmt::format("added {} to {}", spec.str(), path.back()));
        changed = true;
    }
    return changed;
}

std::vector<std::string> remove_from_list(Document& manifest, const std::string& name,
                                          const std::function<bool(const spec::Spec&)>& matches) {
    std::vector<std::string> removed;
    for (const Document::Path& path : lists_named(manifest, name)) {
        if (manifest.find(path) == nullptr) continue;
        for (std::size_t i = manifest.find(path)->elements().size(); i-- > 0;) {
            const Value& item = manifest.find(path)->items[i];
            if (matches && !(is_plain_spec(item) && matches(config::spec_of(item)))) continue;
            removed.push_back(config::print_yaml(item, true));
            manifest.erase(path, i);
        }
        // Spack takes no key without a value.
        if (const Value* rest = manifest.find(path); rest->is(Value::Kind::null))
            manifest.set(path, Value::list());
    }
    return removed;
}

std::vector<Document::Path> lists_named(const Document& manifest, const std::string& name) {
    if (name == "specs") return {{name}};
    std::vector<Document::Path> paths;
    const Value* definitions = manifest.find({"definitions"});
    for (std::size_t i = 0; definitions != nullptr && i < definitions->elements().size(); ++i) {
        const Document::Path path{"definitions", std::to_string(i), name};
        const Value* when = definitions->items[i].find("when");
        if (manifest.find(path) != nullptr && (when == nullptr || config::holds(*when)))
            paths.push_back(path);
    }
    if (paths.empty()) throw Error(fmt::format("spack.yaml defines no list '{}' here", name));
    return paths;
}

}  // namespace weft::cli
