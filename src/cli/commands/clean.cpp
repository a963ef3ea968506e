#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/file_url.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/context/context.hpp"
#include "cli/installs/stages.hpp"
#include "config/mirrors.hpp"
#include "config/settings.hpp"

namespace weft::cli {
namespace {

void clean_stages(std::vector<build::Stage> stages) {
    std::size_t removed = 0;
    for (auto& stage : stages) {
        if (stage.try_hold()) {
            stage.remove();
            ++removed;
        } else {
            info(fmt::format("kept {}, in which another weft is working", stage.path.string()));
        }
    }
    info("removed " + plural(removed, "stage"));
}

void clean_downloads(Context& context) {
    const fs::path cache = context.settings().source_cache;
    if (!fs::is_directory(cache)) return info("there are no downloads");
    for (const auto& mirror : context.mirrors()) {
        if (is_remote(mirror.fetch.url)) continue;
        if (std::error_code ignored; fs::equivalent(path_in(mirror.fetch.url), cache, ignored))
            throw Error(fmt::format("{} is also a mirror, so its files stay", cache.string()));
    }
    // Each download holds a byte of this.
    const auto lock = FileLock::try_acquire(cache / ".lock", LockMode::exclusive);
    if (!lock) throw Error("another weft is downloading", "try again when it has finished");
    remove_tree(cache / "_source-cache");
    info("removed the downloads in " + cache.string());
}

// weft's cache files are named compiler-vN-DIGEST, or [NAMESPACE-]DIGEST.vN and perhaps more.
bool is_cache_file(std::string_view name) {
    if (name.starts_with("compiler-v")) return true;
    constexpr std::size_t digest_length = 16;
    const auto dot = name.find(".v", digest_length);
    const auto is_base32 = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '2' && c <= '7'); };
    return dot != std::string::npos && name.find_first_of("0123456789", dot) == dot + 2 &&
           std::ranges::all_of(name.substr(dot - digest_length, digest_length), is_base32);
}

// By default the cache's folder also holds the stages and downloads, and it may be any of a user's.
void clean_misc_cache(const fs::path& cache) {
    for (const char* part : {"index", "found", "compilers", "modules", "upstreams", "run-env"}) {
        std::error_code ignored;
        for (const auto& entry : fs::directory_iterator(cache / part, ignored)) {
            const fs::path name = entry.path().filename();
            // A lock may be held, and takes no room.
            if (is_cache_file(name.native()) && name.extension() != ".lock")
                remove_tree(entry.path());
        }
    }
    info("removed the recipe index, and what was found on this host");
}

int run_clean(Arguments& args, Context& context) {
    std::vector<std::string> words;
    bool stages = false;
    bool downloads = false;
    bool misc = false;
    bool spacks_own = false;
    args.example("weft clean --all");
    args.flag("-s,--stage", stages, "remove the stages, which is the default");
    args.flag("-d,--downloads", downloads, "remove the downloaded sources");
    args.flag("-m,--misc-cache", misc, "remove the recipe index, and what was found on this host");
    args.flag(
        "-a,--all", [&] { stages = downloads = misc = true; }, "all three");
    args.flag("-f,-p,-b,--failures,--python-cache,--bootstrap", spacks_own,
              "for scripts: weft keeps none of these");
    args.positional("SPEC", words, "remove the stages of what matches");
    args.parse();

    for (const auto& wanted : spec::Spec::parse_arguments(words)) {
        std::vector<build::Stage> matches;
        for (auto& each : stages_matching(context, wanted))
            matches.push_back(std::move(each.stage));
        clean_stages(std::move(matches));
    }
    if (stages || (words.empty() && !downloads && !misc && !spacks_own))
        clean_stages(build::Stage::all(context.settings().build_stage));
    if (misc) clean_misc_cache(context.settings().misc_cache);
    if (downloads) clean_downloads(context);
    return 0;
}

}  // namespace

extern const Command clean_command{"clean", "remove stages, downloads and caches", run_clean};

}  // namespace weft::cli
