#include "cc/rewrite.hpp"

#include <algorithm>
#include <array>

#include "cc/arguments.hpp"

namespace weft::cc {
namespace {

void append(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
}

// Folders in the order in which they are searched.
struct SearchPath {
    Words store;  // and relative ones, which lie in the build's stage
    Words other;
    Words system;
};

class Ranker {
public:
    explicit Ranker(const Settings& settings)
        : settings_(settings),
          managed_(settings.text("MANAGED_DIRS")),
          system_(settings.text("SYSTEM_DIRS")) {}

    // The folders named by the spec's flags, then those named by the call.
    [[nodiscard]] SearchPath rank(const Words& from_spec, const Words& from_call) const {
        SearchPath path;
        for (const Words* folders : {&from_spec, &from_call}) {
            for (const auto& folder : *folders) {
                const bool ours = !folder.starts_with('/') || managed_.matches(folder);
                Words& foreign = system_.matches(folder) ? path.system : path.other;
                (ours ? path.store : foreign).push_back(folder);
            }
        }
        return path;
    }

    void add_dependencies(SearchPath& path, const std::string& variable) const {
        append(path.store, settings_.folders("STORE_" + variable));
        append(path.other, settings_.folders(variable));
    }

private:
    const Settings& settings_;
    Pattern managed_;
    Pattern system_;
};

enum class Value { attached, separate };

void emit(Words& command, const std::string& option, Value value,
          std::initializer_list<const Words*> groups) {
    for (const Words* group : groups) {
        for (const auto& item : *group) {
            if (value == Value::separate) command.push_back(option);
            command.push_back(value == Value::separate ? item : option + item);
        }
    }
}

std::string real_program(const Call& call, const Settings& settings) {
    if (call.language == nullptr) return call.name;
    std::string compiler = settings.text(call.language->compiler);
    if (compiler.empty()) {
        throw Refusal(call.name + " was called, but SPACK_" + call.language->compiler +
                      " is not set: does the recipe lack depends_on('" + call.language->name +
                      "', type='build')?");
    }
    return compiler;
}

// In the order of make's built-in rules.
Words spec_flags(const Call& call, const Settings& settings) {
    Words flags;
    const auto add = [&](const std::string& variable) {
        append(flags, settings.flags("ALWAYS_" + variable));
        append(flags, settings.flags(variable));
    };
    if (call.compiles() && call.language->is_fortran()) add(call.language->flags);
    if (call.mode != Mode::linker) add("CPPFLAGS");
    if (call.compiles() && !call.language->is_fortran()) add(call.language->flags);
    if (call.mode == Mode::link) append(flags, settings.flags("LDFLAGS"));
    return flags;
}

Words debug_flags(const Call& call, const Settings& settings) {
    const std::string wish = settings.text("ADD_DEBUG_FLAGS", "false");
    if (wish == "custom") return settings.flags("DEBUG_FLAGS");
    if (wish != "true" && wish != "false") {
        throw Refusal("SPACK_ADD_DEBUG_FLAGS must be true, false or custom, not '" + wish + "'");
    }
    return wish == "true" && call.mode != Mode::linker ? Words{"-g"} : Words{};
}

// GCC draws some symbol names at random. Seeding it with the inputs makes builds repeatable.
// ccache hashes the seed as it is, so `base`, the folder that it should overlook, is left out.
std::string random_seed(const Words& rest, const std::string& base) {
    constexpr std::array<std::string_view, 4> compiled{".o", ".so", ".a", ".dylib"};
    std::string seed;
    for (const auto& word : rest) {
        if (word.starts_with("-frandom-seed=")) return {};
        const auto ends_with = [&](std::string_view end) { return word.ends_with(end); };
        if (!word.starts_with('-') && std::none_of(compiled.begin(), compiled.end(), ends_with)) {
            seed += word.starts_with(base) ? word.substr(base.size()) : word;
        }
    }
    return seed;
}

void emit_includes(Words& command, const Call& call, const Ranker& ranker, const Arguments& spec,
                   const Arguments& given) {
    SearchPath plain = ranker.rank(spec.includes, given.includes);
    SearchPath quiet = ranker.rank(spec.system_includes, given.system_includes);
    // A build that uses -isystem relies on its own -I folders coming before any dependency's.
    const bool uses_isystem = !spec.system_includes.empty() || !given.system_includes.empty();
    if (call.mode != Mode::linker) {
        ranker.add_dependencies(uses_isystem ? quiet : plain, "INCLUDE_DIRS");
    }
    emit(command, "-I", Value::attached, {&plain.store, &plain.other});
    emit(command, "-isystem", Value::separate, {&quiet.store, &quiet.other});
    emit(command, "-I", Value::attached, {&plain.system});
    emit(command, "-isystem", Value::separate, {&quiet.system});
}

void emit_run_paths(Words& command, const Call& call, const Settings& settings, SearchPath path) {
    append(path.other, settings.folders("COMPILER_EXTRA_RPATHS"));
    append(path.other, settings.folders("COMPILER_IMPLICIT_RPATHS"));
    const std::string tags = settings.text("DTAGS_TO_ADD");
    if (call.mode == Mode::linker) {
        if (!tags.empty()) command.push_back(tags);
        emit(command, "-rpath", Value::separate, {&path.store, &path.other, &path.system});
        return;
    }
    const std::string compiler = call.language->compiler;
    if (!tags.empty()) command.push_back(settings.text(compiler + "_LINKER_ARG", "-Wl,") + tags);
    emit(command, settings.text(compiler + "_RPATH_ARG", "-Wl,-rpath,"), Value::attached,
         {&path.store, &path.other, &path.system});
}

}  // namespace

Rewritten rewrite(const Call& call, const Words& arguments, const Settings& settings) {
    Words command{real_program(call, settings)};
    if (call.mode == Mode::query) {
        if (call.language != nullptr) {
            append(command, settings.flags(std::string("ALWAYS_") + call.language->flags));
        }
        append(command, arguments);
        return {command};
    }

    const Arguments given = sort_out(arguments, call, settings);
    const Arguments spec = sort_out(spec_flags(call, settings), call, settings);
    const Ranker ranker(settings);

    if (call.compiles()) append(command, settings.flags(call.language->target));
    append(command, debug_flags(call, settings));
    emit_includes(command, call, ranker, spec, given);

    SearchPath libraries = ranker.rank(spec.library_paths, given.library_paths);
    if (call.links()) {
        ranker.add_dependencies(libraries, "LINK_DIRS");
        append(libraries.other, settings.folders("COMPILER_EXTRA_RPATHS"));
    }
    emit(command, "-L", Value::attached, {&libraries.store, &libraries.other, &libraries.system});

    if (call.links()) {
        SearchPath run_paths = ranker.rank(spec.run_paths, given.run_paths);
        ranker.add_dependencies(run_paths, "RPATH_DIRS");
        emit_run_paths(command, call, settings, std::move(run_paths));
    }

    append(command, given.rest);
    append(command, spec.rest);
    for (const auto& library : call.links() ? settings.flags("LDLIBS") : Words{}) {
        command.push_back(library.starts_with("-l") ? library : "-l" + library);
    }
    if (call.language == nullptr) return {command};

    const std::string compiler = call.language->compiler;
    const std::string ccache = call.language->is_fortran() ? "" : settings.text("CCACHE_BINARY");
    if (call.compiles() && !settings.text(compiler + "_HAS_FRANDOM_SEED").empty()) {
        const std::string seed =
            random_seed(given.rest, ccache.empty() ? "" : settings.text("CCACHE_BASEDIR"));
        if (!seed.empty()) command.push_back("-frandom-seed=" + seed);
    }
    if (!ccache.empty()) command.insert(command.begin(), ccache);
    return {command, !ccache.empty()};
}

std::string path_without_wrapper(std::string_view path, const Settings& settings) {
    Words unwanted = settings.folders("COMPILER_WRAPPER_PATH");
    if (unwanted.empty()) {
        throw Refusal("SPACK_COMPILER_WRAPPER_PATH is not set: this wrapper works only in a build");
    }
    unwanted.emplace_back(".");
    const auto bare = [](std::string_view folder) {
        return folder.substr(0, folder.find_last_not_of('/') + 1);
    };
    std::string kept;
    for (const auto& folder : pieces(path, ":")) {
        const auto same = [&](const std::string& other) { return bare(other) == bare(folder); };
        if (std::any_of(unwanted.begin(), unwanted.end(), same)) continue;
        kept += kept.empty() ? folder : ":" + folder;
    }
    return kept;
}

}  // namespace weft::cc
