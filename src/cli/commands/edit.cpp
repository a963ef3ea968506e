#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/authoring.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/editor.hpp"
#include "recipe/index.hpp"

namespace weft::cli {
namespace {

// By the folders alone, since the recipe to edit is often one that does not load.
std::optional<fs::path> file_to_edit(const recipe::Repository& repository, const std::string& name,
                                     bool is_build_system) {
    const std::string module = replace_all(name, "-", "_");
    std::vector<fs::path> files{repository.root / "build_systems" / (module + ".py")};
    if (!is_build_system) {
        files.clear();
        for (const auto& folder : {name, module, '_' + module}) {
            if (repository.package_in(folder) == name)
                files.push_back(repository.packages() / folder / "package.py");
        }
    }
    const auto found = std::ranges::find_if(files, [](const auto& f) { return fs::exists(f); });
    return found == files.end() ? std::nullopt : std::optional(*found);
}

fs::path find_to_edit(Context& context, std::optional<recipe::Repository> chosen,
                      const std::string& word, bool is_build_system) {
    const auto dot = word.rfind('.');
    const std::string name = word.substr(dot + 1);
    if (dot != std::string::npos) chosen = chosen_repository(context, {}, word.substr(0, dot));
    for (const auto& each : chosen ? std::vector{*chosen} : context.python().repositories()) {
        const auto file = file_to_edit(each, name, is_build_system);
        if (!file) continue;
        if (const auto why = why_frozen(each))
            warn(fmt::format("{}; {}", why->what(), why->hint()));
        return *file;
    }
    if (is_build_system) throw Error("there is no build system " + word);
    if (chosen) throw Error(fmt::format("{} has no recipe for {}", chosen->name, name));
    throw context.index().unknown(name);
}

int run_edit(Arguments& args, Context& context) {
    std::vector<std::string> names;
    std::string folder;
    std::string name_space;
    bool is_build_system = false;
    args.example("weft edit openmpi");
    args.flag("-b,--build-system", is_build_system, "the names are those of build systems");
    args.option("-r,--repo", "FOLDER", folder, "look in this repository");
    args.option("-N,--namespace", "NAMESPACE", name_space, "the same, by its namespace");
    args.exclusive({"--repo", "--namespace"});
    args.positional("PACKAGE", names, "the packages; with none, the folder of all");
    args.parse();

    const auto chosen = chosen_repository(context, folder, name_space);
    std::vector<fs::path> files;
    files.reserve(names.size());
    for (const auto& name : names)
        files.push_back(find_to_edit(context, chosen, name, is_build_system));
    if (names.empty()) {
        const auto& all = context.python().repositories();
        if (!chosen && all.empty()) throw Error("there is no repository");
        const auto& repository = chosen ? *chosen : all.front();
        files.push_back(is_build_system ? repository.root / "build_systems"
                                        : repository.packages());
    }
    for (const auto& file : files) edit_file(file);
    return 0;
}

}  // namespace

extern const Command edit_command{"edit", "open a recipe in your editor", run_edit};

}  // namespace weft::cli
