#include "doctor/survey.hpp"

#include <unistd.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/file.hpp"
#include "base/parallel.hpp"
#include "doctor/prefix.hpp"

namespace weft::doctor {
namespace {

fs::path real_path(const fs::path& path) {
    std::error_code absent;
    return fs::canonical(path, absent);
}

// Most of a large prefix is headers and data, and it may be on a slow file system.
std::set<fs::path> candidates_in(const fs::path& prefix) {
    std::set<fs::path> files;
    std::error_code failed;
    fs::recursive_directory_iterator entry(real_path(prefix),
                                           fs::directory_options::skip_permission_denied, failed);
    for (; entry != fs::end(entry); entry.increment(failed)) {
        const std::string name = entry->path().filename();
        if (entry.depth() == 0 &&
            (name == "include" || name == "share" || name == ".weft" || name == ".spack")) {
            entry.disable_recursion_pending();
        } else if (!entry->is_symlink(failed) && entry->is_regular_file(failed) &&
                   (name.find(".so") != std::string::npos ||
                    ::access(entry->path().c_str(), X_OK) == 0)) {
            files.insert(entry->path());
        }
    }
    return files;
}

std::vector<Binary> binaries_of(const Subject& subject, const LinkageRules& rules,
                                const Loader& loader) {
    std::set<fs::path> library_folders;
    for (const fs::path& folder : files_matching(subject.prefix, "$lib"))
        library_folders.insert(real_path(folder));
    // Whether each is in such a folder. An external's library may be a link to anywhere.
    std::map<fs::path, bool> files;
    if (subject.node->external) {
        for (const fs::path& file : rules.files_of(*subject.node))
            files[real_path(file)] |= library_folders.contains(real_path(file.parent_path()));
    } else {
        for (const fs::path& file : candidates_in(subject.prefix))
            files[file] = library_folders.contains(file.parent_path());
    }
    std::vector<Binary> binaries;
    for (const auto& [file, is_library] : files) {
        auto elf = Elf::read(file);
        if (!elf || !loader.can_trace(*elf)) continue;
        const bool is_program = !elf->interpreter.empty() && elf->soname.empty();
        const auto kind = is_program   ? Binary::Kind::program
                          : is_library ? Binary::Kind::library
                                       : Binary::Kind::plugin;
        binaries.push_back({file, kind, std::move(*elf)});
    }
    return binaries;
}

void for_each_index(std::size_t count, const auto& work) {
    const std::size_t threads = std::max(usable_cpus(8), 2);
    in_parallel(count, threads, work);
}

}  // namespace

bool Binary::needs_directly(const Load& load) const {
    return std::ranges::any_of(elf.needed, [&](const std::string& name) {
        return name == load.name || name == load.path;
    });
}

Survey survey(const std::vector<Subject>& subjects, const LinkageRules& rules) {
    const Loader loader;
    Survey all(subjects.size());
    for_each_index(subjects.size(), [&](std::size_t i) {
        all[i] = {subjects[i].node, binaries_of(subjects[i], rules, loader)};
    });

    std::vector<std::pair<Binary*, std::string>> jobs;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const std::string library_path = environment_for(subjects[i])["LD_LIBRARY_PATH"];
        for (Binary& binary : all[i].binaries) jobs.emplace_back(&binary, library_path);
    }
    for_each_index(jobs.size(), [&](std::size_t i) {
        jobs[i].first->trace = loader.trace(jobs[i].first->file, jobs[i].second);
    });

    std::unordered_map<std::string, fs::path> real;
    for (const auto& job : jobs) {
        for (Load& load : job.first->trace.loads) {
            const auto [known, is_new] = real.try_emplace(load.path);
            if (is_new) known->second = real_path(load.path);
            load.file = known->second;
        }
    }
    return all;
}

}  // namespace weft::doctor
