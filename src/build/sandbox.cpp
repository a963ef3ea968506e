#include "build/sandbox.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/develop.hpp"
#include "store/sbang.hpp"

namespace weft::build {
namespace {

constexpr std::array<std::string_view, 3> replaced_folders{"/tmp", "/var/tmp", "/run"};

// Adds the entry of a replaced folder that holds each path in `text`, such as /tmp/weft for
// "PATH=/bin:/tmp/weft/bin". A site may well keep its store or its recipes there.
void add_mentioned(std::string_view text, std::set<std::string>& entries) {
    for (const std::string_view folder : replaced_folders) {
        const std::string start = fmt::format("{}/", folder);
        for (auto at = text.find(start); at != std::string_view::npos;
             at = text.find(start, at + 1)) {
            const auto end = text.find_first_of("/:\"", at + start.size());
            if (end != at + start.size()) entries.emplace(text.substr(at, end - at));
        }
    }
}

}  // namespace

Sandbox::Sandbox(config::Sandbox settings, const Layout& layout, const store::Store& store)
    : settings_(std::move(settings)), store_(store) {
    if (!which("bwrap"))
        throw Error("the sandbox needs bwrap, which is not on the PATH", "install bubblewrap");
    auto trial = opening();
    trial.emplace_back("true");
    if (const auto ran = capture({.argv = trial}, {.merge_err = true}); !ran.status.ok()) {
        throw Error(fmt::format("this host cannot make a sandbox: {}", trim(ran.out)),
                    "it needs user namespaces, or a set-uid bwrap");
    }
    settings_.allow_read.insert(
        settings_.allow_read.end(),
        {layout.root, fs::canonical(layout.python()), fs::weakly_canonical(layout.own_python())});
    store::provide_sbang(store::sbang_in(store.root()), layout.sbang_script());  // a build cannot
}

std::vector<std::string> Sandbox::opening() const {
    // Without the capabilities that root has, which could undo the mounts.
    std::vector<std::string> words{"bwrap",
                                   "--unshare-all",
                                   "--die-with-parent",
                                   "--new-session",
                                   "--cap-drop",
                                   "ALL",
                                   "--ro-bind",
                                   "/",
                                   "/",
                                   "--dev",
                                   "/dev",
                                   "--proc",
                                   "/proc"};
    if (settings_.allow_network) words.emplace_back("--share-net");
    return words;
}

void Sandbox::confine(weft::Command& command, const spec::NodePtr& node,
                      const fs::path& stage) const {
    Environ& variables = command.env.value();
    std::set<std::string> needed;
    for (const std::string& word : command.argv) add_mentioned(word, needed);
    for (const char* name : {"PATH", "WEFT_REPOS", "LD_LIBRARY_PATH"}) {
        if (variables.contains(name)) add_mentioned(variables[name], needed);
    }
    add_mentioned(read_file(command.argv.back()), needed);  // the job, with every prefix
    for (const fs::path& path : settings_.allow_read) add_mentioned(path.native(), needed);
    if (std::error_code absent; settings_.allow_network)
        add_mentioned(fs::canonical("/etc/resolv.conf", absent).native(), needed);

    auto words = opening();
    const auto bind = [&](const char* how, const fs::path& from, const fs::path& to) {
        words.insert(words.end(), {how, from, to});
    };
    // On the stage's disk, and not in memory: compilers put a lot there.
    for (const std::string_view folder : replaced_folders) {
        const fs::path own = stage / "sandbox" / replace_all(folder.substr(1), "/", "-");
        make_folders(own);
        if (fs::is_directory(fs::symlink_status(folder))) bind("--bind", own, folder);
    }
    for (const std::string& entry : needed) bind("--ro-bind-try", entry, entry);
    auto writable = settings_.allow_write;
    writable.insert(writable.end(), {stage, store_.prefix(*node)});
    if (const auto folder = develop_folder(*node)) writable.push_back(*folder);
    // bwrap cannot mount on a path that leads through a link.
    for (const fs::path& path : writable) bind("--bind-try", path, fs::weakly_canonical(path));

    words.emplace_back("--");
    command.argv.insert(command.argv.begin(), words.begin(), words.end());
    variables["TMPDIR"] = "/tmp";
    variables["XDG_CACHE_HOME"] = "/tmp/cache";
}

}  // namespace weft::build
