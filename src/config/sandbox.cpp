#include "config/sandbox.hpp"

#include "config/section.hpp"

namespace weft::config {

Sandbox read_sandbox(const Scopes& scopes) {
    const Section section(scopes, "config");
    Sandbox sandbox;
    const Value* keys = section.root().find("sandbox");
    if (keys == nullptr) return sandbox;
    refuse_unknown_keys(*keys, {"enable", "allow_network", "allow_read", "allow_write"});
    if (const Value* value = keys->find("enable")) sandbox.enable = value->boolean();
    if (const Value* value = keys->find("allow_network")) sandbox.allow_network = value->boolean();
    for (const auto& [key, paths] :
         {std::pair{"allow_read", &sandbox.allow_read}, {"allow_write", &sandbox.allow_write}}) {
        const Value* list = keys->find(key);
        if (list == nullptr) continue;
        for (const Value& each : list->one_or_more()) paths->push_back(section.path(each));
    }
    return sandbox;
}

}  // namespace weft::config
