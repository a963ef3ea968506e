#include "config/build_rules.hpp"

#include "config/section.hpp"

namespace weft::config {
namespace {

void read_choice(const Value* value, Section::Keys choices, std::string& into) {
    if (value == nullptr) return;
    static_cast<void>(value->choice(choices));
    into = value->text();
}

void read_shared_linking(const Value& value, BuildRules& rules) {
    const bool is_map = value.is(Value::Kind::map);  // it was once the type alone
    read_choice(is_map ? value.find("type") : &value, {"rpath", "runpath"}, rules.shared_linking);
    if (!is_map) return;
    refuse_unknown_keys(value, {"type", "bind", "missing_library_policy"});
    if (const Value* bind = value.find("bind")) rules.bind = bind->boolean();
    read_choice(value.find("missing_library_policy"), {"ignore", "warn", "error"},
                rules.missing_libraries);
}

}  // namespace

BuildRules read_build_rules(const Scopes& scopes) {
    const Section section(scopes, "config");
    const Value& root = section.root();
    BuildRules rules;
    if (const Value* linking = root.find("shared_linking")) read_shared_linking(*linking, rules);
    if (const Value* flags = root.find("flags")) {
        refuse_unknown_keys(*flags, {"keep_werror"});
        read_choice(flags->find("keep_werror"), {"none", "specific", "all"}, rules.keep_werror);
    }
    if (const Value* language = root.find("build_language")) rules.language = language->text();
    if (const Value* folder = root.find("license_dir")) rules.license_dir = section.path(*folder);
    return rules;
}

}  // namespace weft::config
