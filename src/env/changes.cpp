#include "env/changes.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace weft::env {
namespace {

using Kind = Change::Kind;

void erase_first(std::vector<std::string>& items, const std::string& item) {
    if (const auto found = std::ranges::find(items, item); found != items.end()) items.erase(found);
}

std::string edit_list(std::string_view list, const Change& change) {
    auto items = list_items(list, change.separator);
    switch (change.kind) {
        case Kind::prepend_path:
            std::erase(items, change.value);
            items.insert(items.begin(), change.value);
            break;
        case Kind::append_path:
            std::erase(items, change.value);
            [[fallthrough]];
        case Kind::append_flags:
            items.push_back(change.value);
            break;
        case Kind::remove_path:
        case Kind::remove_flags:
            std::erase(items, change.value);
            break;
        case Kind::remove_first_path:
            erase_first(items, change.value);
            break;
        case Kind::remove_last_path:
            std::ranges::reverse(items);
            erase_first(items, change.value);
            std::ranges::reverse(items);
            break;
        case Kind::prune_duplicate_paths: {
            std::set<std::string> seen;
            std::erase_if(items, [&](const auto& item) { return !seen.insert(item).second; });
            break;
        }
        case Kind::deprioritize_system_paths:
            std::stable_partition(items.begin(), items.end(), std::not_fn(is_system_path));
            break;
        case Kind::set:
        case Kind::unset:
            break;
    }
    return join(items, change.separator);
}

}  // namespace

std::vector<std::string> list_items(std::string_view list, std::string_view separator) {
    std::vector<std::string> items;
    if (list.empty()) return items;
    for (std::size_t end = 0; !separator.empty() && (end = list.find(separator)) != list.npos;) {
        items.emplace_back(list.substr(0, end));
        list.remove_prefix(end + separator.size());
    }
    items.emplace_back(list);
    return items;
}

Values evaluate(const std::vector<Change>& changes, const Lookup& current) {
    Values values;
    for (const auto& change : changes) {
        auto [entry, is_new] = values.try_emplace(change.name);
        auto& value = entry->second;
        if (is_new) value = current(change.name);
        if (change.kind == Kind::set) {
            value = change.value;
        } else if (change.kind == Kind::unset) {
            value.reset();
        } else {
            value = edit_list(value.value_or(""), change);
        }
    }
    // Without an empty entry, `man` would no longer look in the system's folders.
    if (const auto man = values.find("MANPATH"); man != values.end()) {
        auto& list = man->second;
        if (list && (':' + *list + ':').find("::") == std::string::npos) *list += ':';
    }
    return values;
}

bool is_system_path(std::string_view path) {
    while (path.ends_with('/')) path.remove_suffix(1);
    for (const std::string_view folder : {"/bin", "/bin64", "/include", "/lib", "/lib64"}) {
        if (path.ends_with(folder)) {
            path.remove_suffix(folder.size());
            break;
        }
    }
    return path.empty() || path == "/usr" || path == "/usr/local";
}

}  // namespace weft::env
