#include "config/legacy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/file.hpp"
#include "base/text.hpp"
#include "config/catalog.hpp"
#include "config/section.hpp"
#include "config/variables.hpp"
#include "host/host.hpp"
#include "spec/target.hpp"

namespace weft::config {
namespace {

using Kind = Value::Kind;
using Renaming = std::pair<std::string_view, std::string_view>;

// `made`, as if it stood where `old` does.
Value in_place_of(const Value& old, Value made, std::string key = {}) {
    made.key = std::move(key);
    made.source = old.source;
    made.at = old.at;
    made.key_at = old.key.empty() ? old.at : old.key_at;
    return made;
}

Value* entry_of(Value& map, std::string_view key) {
    if (!map.is(Kind::map)) return nullptr;
    const auto found = std::ranges::find(map.items, key, &Value::key);
    return found == map.items.end() ? nullptr : &*found;
}

std::optional<Value> take_out(Value& map, std::string_view key) {
    Value* found = entry_of(map, key);
    if (found == nullptr) return std::nullopt;
    Value taken = std::move(*found);
    map.items.erase(map.items.begin() + (found - map.items.data()));
    return taken;
}

// Gives `part` this value at `path`, below anything that it says there itself. The keys on the way
// keep their marks: a `providers::` hides lower scopes, and not what its own scope says.
void lay_under(Value& part, std::initializer_list<std::string> path, Value value) {
    Value* place = &part;
    for (const std::string& key : path) {
        if (place->is(Kind::null)) {
            const Value::Merge mark = place->merge;
            *place = in_place_of(value, Value::map(), place->key);
            place->merge = mark;
        }
        if (!place->is(Kind::map)) return;  // its reader refuses it
        Value* next = entry_of(*place, key);
        place = next != nullptr ? next : &place->items.emplace_back(Value().named(key));
    }
    value = in_place_of(value, value, place->key);
    merge_into(value, std::move(*place));
    *place = std::move(value);
}

std::string package_of_compiler(const std::string& name) {
    constexpr auto renamed = std::to_array<Renaming>({{"arm", "acfl"},
                                                      {"clang", "llvm"},
                                                      {"dpcpp", "intel-oneapi-compilers"},
                                                      {"intel", "intel-oneapi-compilers-classic"},
                                                      {"oneapi", "intel-oneapi-compilers"},
                                                      {"rocmcc", "llvm-amdgpu"}});
    const auto* found = std::ranges::find(renamed, name, &Renaming::first);
    return found == renamed.end() ? name : std::string(found->second);
}

void prefer_compilers(Value& packages, const Value& compilers) {
    for (const Value& each : compilers.one_or_more()) {
        const spec::Spec compiler = spec_of(each);
        if (compiler.name.empty()) throw each.mistyped("a compiler's name");
        const std::string name = package_of_compiler(compiler.name);
        const auto list_of = [&](std::string text) {
            return in_place_of(each, Value::list({in_place_of(each, Value::of(std::move(text)))}));
        };
        for (const char* language : {"c", "cxx", "fortran"})
            lay_under(packages, {"all", "providers", language}, list_of(name));
        if (compiler.versions != spec::VersionSet())
            lay_under(packages, {name, "version"}, list_of(compiler.versions.str()));
    }
}

// `paths: {SPEC: PREFIX}` or `modules: {SPEC: MODULE}`.
void list_externals(Value& package, const Value& old) {
    Value externals = in_place_of(old, Value::list());
    for (const Value& entry : old.entries()) {
        const Value where = old.key == "paths" ? entry : Value::list(entry.one_or_more());
        externals.items.push_back(in_place_of(
            entry,
            Value::map({in_place_of(entry, Value::of(entry.key), "spec"),
                        in_place_of(entry, where, old.key == "paths" ? "prefix" : "modules")})));
    }
    lay_under(package, {"externals"}, std::move(externals));
}

void modernize_packages(const Scopes& scopes, Value& packages) {
    std::optional<Value> old_externals;
    for (Value& package : packages.items) {
        for (const char* key : {"paths", "modules"}) {
            const auto old = take_out(package, key);
            if (!old || old->entries().empty()) continue;
            list_externals(package, *old);
            if (!old_externals) old_externals = old;
        }
    }
    Value* all = entry_of(packages, "all");
    const auto compilers = all != nullptr ? take_out(*all, "compiler") : std::nullopt;
    std::vector<std::string> notes;
    if (compilers) {
        prefer_compilers(packages, *compilers);
        notes.emplace_back("'all:compiler' is read as the providers of c, cxx and fortran");
    }
    if (old_externals) notes.emplace_back("'paths' and 'modules' are read as 'externals'");
    if (notes.empty() || !scopes.warn) return;
    scopes.warn((compilers ? compilers : old_externals)->origin().str() + ": " + join(notes, "; "));
}

void modernize_config(Value& config) {
    if (Value* tree = entry_of(config, "install_tree"); tree != nullptr && tree->is(Kind::scalar))
        *tree = in_place_of(*tree, Value::map({in_place_of(*tree, *tree, "root")}), tree->key);
}

// Also under a name such as x86_64-linux-gnu-gfortran-12.
bool is_gnu_program(const std::string& name) {
    return std::ranges::any_of(split(name, '-'), [](std::string_view word) {
        return word.starts_with("gcc") || word.starts_with("g++") || word.starts_with("gfortran");
    });
}

// The programs of one entry by language. Those of GCC that fill another's gaps are not its own.
Value programs_of(const Scopes& scopes, const Value& paths, const std::string& package) {
    refuse_unknown_keys(paths, {"cc", "cxx", "fc", "f77"});
    Value programs = in_place_of(paths, Value::map(), "compilers");
    for (const auto& [old, language] : std::to_array<Renaming>(
             {{"cc", "c"}, {"cxx", "cxx"}, {"fc", "fortran"}, {"f77", "fortran"}})) {
        const Value* written = paths.find(old);
        if (written == nullptr || programs.find(language) != nullptr) continue;
        const fs::path program = expand_variables(written->text(), scopes.home).text;
        const bool borrowed = package != "gcc" && is_gnu_program(program.filename());
        std::error_code ignored;
        if (borrowed || program.is_relative() || !fs::exists(program, ignored)) continue;
        programs.items.push_back(in_place_of(*written, Value::of(program), std::string(language)));
    }
    return programs;
}

fs::path prefix_above(const fs::path& program) {
    for (fs::path up = program.parent_path(); up.has_filename(); up = up.parent_path()) {
        if (up.filename() == "bin") return up.parent_path();
    }
    return program.parent_path();
}

// The variants by which a compiler's recipe knows its languages.
std::string language_variants(const std::string& package, const Value& programs) {
    if (package == "llvm") return programs.find("fortran") ? "+clang+flang" : "+clang~flang";
    if (package != "gcc") return "";
    std::vector<std::string> languages;
    for (const Value& each : programs.items)
        languages.push_back(each.key == "cxx" ? "c++" : each.key);
    return fmt::format(" languages:='{}'", join(languages, ","));
}

// Clusters share homes and software trees: another system's /usr/bin/gcc is not this one, and a
// compiler for another family of processors does not run here.
bool is_for_another_host(const Value& compiler, const fs::path& prefix) {
    const host::Host host = host::Host::detect();
    const Value* os = compiler.find("operating_system");
    if (prefix == "/usr" && os != nullptr && os->text() != host.os) return true;
    const Value* written = compiler.find("target");
    const spec::Target* theirs = written != nullptr ? spec::find_target(written->text()) : nullptr;
    const spec::Target* ours = spec::find_target(host.target);
    return theirs != nullptr && ours != nullptr && &theirs->family() != &ours->family();
}

std::optional<Value> external_of(const Scopes& scopes, const Value& compiler) {
    refuse_unknown_keys(compiler, {"spec", "paths", "flags", "operating_system", "target", "alias",
                                   "modules", "environment", "extra_rpaths", "implicit_rpaths"});
    const Value& written = compiler.required("spec");
    const spec::Spec old = spec_of(written);
    const std::string package = package_of_compiler(old.name);
    const Value programs = programs_of(scopes, compiler.required("paths"), package);
    if (programs.items.empty()) return std::nullopt;
    const fs::path prefix = prefix_above(programs.items.front().scalar);
    if (is_for_another_host(compiler, prefix)) return std::nullopt;

    Value attributes = in_place_of(compiler, Value::map({programs}), "extra_attributes");
    for (const char* key : {"flags", "environment", "extra_rpaths"}) {
        const Value* value = compiler.find(key);
        if (value != nullptr && !value->items.empty()) attributes.items.push_back(*value);
    }
    const std::string spec =
        fmt::format("{}@{}{}", package, old.versions.str(), language_variants(package, programs));
    Value external = Value::map({in_place_of(written, Value::of(spec), "spec"),
                                 in_place_of(programs, Value::of(prefix), "prefix"), attributes});
    if (const Value* modules = compiler.find("modules"); modules && !modules->texts().empty())
        external.items.push_back(*modules);
    return in_place_of(compiler, std::move(external), package);
}

}  // namespace

Value modern_part_of(const Scopes& scopes, const Scope& scope, const std::string& section) {
    Value part = part_of(scope, section);
    if (section == "packages") modernize_packages(scopes, part);
    if (section == "config") modernize_config(part);
    if (section == "modules") {
        const Value config = part_of(scope, "config");
        if (const Value* roots = config.find("module_roots"))
            lay_under(part, {"default", "roots"}, *roots);
    }
    if (section == "concretizer" && scope.sections) {
        if (const Value* way = scope.sections->find("concretization")) {
            const bool together = way->choice({"together", "separately"}) == 0;
            lay_under(part, {"unify"}, in_place_of(*way, Value::of(together ? "true" : "false")));
            if (scopes.warn)
                scopes.warn(way->origin().str() + ": 'concretization' is read as 'unify'");
        }
    }
    return part;
}

PaddedRoot split_padding(const Value& root) {
    const std::string& text = root.text();
    for (const std::string_view mark : {"${padding", "$padding"}) {
        const std::size_t start = text.find(mark);
        if (start == std::string::npos) continue;
        const std::size_t end = std::min(text.find('/', start), text.size());
        std::string length = text.substr(start + mark.size(), end - start - mark.size());
        if (mark[1] == '{' && length.ends_with('}')) length.pop_back();
        if (!length.empty() && !length.starts_with(':')) continue;  // some other variable
        return {
            in_place_of(root, Value::of(text.substr(0, start) + text.substr(end)), root.key),
            in_place_of(root, Value::of(length.empty() ? "true" : length.substr(1)), "$padding")};
    }
    return {root};
}

std::vector<Value> legacy_compilers(const Scopes& scopes) {
    const Section section(scopes, "compilers");
    const auto& entries = section.root().elements();
    std::vector<Value> externals;
    std::vector<std::string> absent;
    for (const Value& entry : entries) {
        refuse_unknown_keys(entry, {"compiler"});
        const Value& compiler = entry.required("compiler");
        if (auto external = external_of(scopes, compiler)) {
            externals.push_back(std::move(*external));
        } else if (const auto& spec = compiler.required("spec").scalar;
                   std::ranges::count(absent, spec) == 0) {
            absent.push_back(spec);
        }
    }
    if (entries.empty()) return {};
    const std::string but = ", but for those whose programs are not here: " + join(absent, ", ");
    section.warn(section.root(), "'compilers' are read as externals" + (absent.empty() ? "" : but));
    return externals;
}

}  // namespace weft::config
