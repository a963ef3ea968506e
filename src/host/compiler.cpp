#include "host/compiler.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/memo.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace weft::host {
namespace {

constexpr auto npos = std::string_view::npos;

// Empty unless the program can be started.
std::optional<Captured> run(std::vector<std::string> argv, Environ env = {}) {
    env.merge(current_environ());
    env["LC_ALL"] = "C";
    env.erase("LIBRARY_PATH");  // builds do not see it
    try {
        return capture({std::move(argv), std::move(env)},
                       {.timeout = std::chrono::minutes(1), .merge_err = true});
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::string output_of(const fs::path& program, const std::string& option) {
    return run({program, option}).value_or(Captured{}).out;
}

struct LinkLine {
    fs::path loader;
    std::vector<fs::path> folders;
};

bool is_linker(std::string_view program) {
    const auto name = program.substr(program.rfind('/') + 1);
    return name == "collect2" || name == "ld" || name.starts_with("ld.") || name.ends_with("-ld") ||
           name.find("-ld.") != npos;
}

// From what `cc -v` prints. Some compilers quote every argument.
LinkLine read_link_line(std::string_view verbose) {
    LinkLine link;
    const auto text = replace_all(verbose, "\"", "");
    for (const auto line : split_lines(text)) {
        const auto words = split_words(line);
        const bool links = !words.empty() && is_linker(words[0]);
        for (std::size_t i = 1; i < words.size(); ++i) {
            const auto word = words[i];
            if (words[i - 1].ends_with("-dynamic-linker")) {
                link.loader = word;
            } else if (word.find("-dynamic-linker=") <= 1) {
                link.loader = word.substr(word.find('=') + 1);
            } else if (links && (words[i - 1] == "-L" || word.starts_with("-L/"))) {
                link.folders.emplace_back(word.substr(word.starts_with("-L") ? 2 : 0));
            }
        }
    }
    return link;
}

// The "2.36" that follows `label`.
std::string number_after(std::string_view text, std::string_view label) {
    const auto found = text.find(label);
    if (found == npos) return {};
    text.remove_prefix(found + label.size());
    text = text.substr(0, text.find_first_not_of("0123456789."));
    return std::string(text.substr(0, text.find_last_not_of('.') + 1));
}

// The loader lies in PREFIX/lib or PREFIX/lib64, or one folder further down.
std::optional<Libc> libc_of(const fs::path& loader) {
    std::error_code error;
    auto folder = fs::canonical(loader, error).parent_path();
    const auto is_lib = [&] { return folder.filename() == "lib" || folder.filename() == "lib64"; };
    if (!is_lib()) folder = folder.parent_path();
    if (error || !is_lib()) return std::nullopt;

    Libc libc{"glibc", {}, folder.parent_path()};
    const auto banner = output_of(loader, "--version");
    if (banner.starts_with("musl libc")) {
        libc.name = "musl";
        libc.version = number_after(banner, "\nVersion ");
    } else if (banner.find("Free Software Foundation") != npos) {
        libc.version = number_after(banner, "version ");
    } else {  // before glibc 2.33, only ldd tells
        if (libc.prefix == "/" && !fs::exists("/bin/ldd", error)) libc.prefix = "/usr";
        libc.version =
            number_after(output_of(fs::path(libc.prefix) / "bin/ldd", "--version"), ") ");
    }
    return libc.version.empty() ? std::nullopt : std::optional(libc);
}

bool is_system_folder(const std::string& folder) {
    constexpr std::array roots{"/lib/",       "/lib64/",         "/usr/lib/",
                               "/usr/lib64/", "/usr/local/lib/", "/usr/local/lib64/"};
    return std::ranges::any_of(roots, [&](auto root) { return (folder + '/').starts_with(root); });
}

bool has_shared_library(const fs::path& folder) {
    std::error_code error;
    return std::any_of(fs::directory_iterator(folder, error), fs::directory_iterator(),
                       [](const auto& entry) { return entry.path().extension() == ".so"; });
}

// A folder that the loader searches anyway must stay out: an rpath would pin its libc.
std::vector<std::string> rpaths_of(const LinkLine& link) {
    const auto loader_help = link.loader.empty() ? "" : output_of(link.loader, "--help");
    std::vector<std::string> rpaths;
    for (const auto& given : link.folders) {
        const std::string folder = (given / "").lexically_normal().parent_path();
        if (!is_system_folder(folder) && has_shared_library(folder) &&
            loader_help.find("  " + folder + " (system search path)") == npos &&
            std::ranges::find(rpaths, folder) == rpaths.end()) {
            rpaths.push_back(folder);
        }
    }
    return rpaths;
}

LinkLine link_empty_program(const fs::path& executable, const std::vector<std::string>& flags,
                            Environ variables) {
    const TempDir scratch;
    write_file(scratch.path() / "main.c", "int main(void) { return 0; }\n");
    std::vector<std::string> argv{executable};
    argv.insert(argv.end(), flags.begin(), flags.end());
    argv.insert(argv.end(), {"-v", scratch.path() / "main.c", "-o", scratch.path() / "main"});
    const auto result = run(std::move(argv), std::move(variables));
    return result && result->status.ok() ? read_link_line(result->out) : LinkLine{};
}

std::string stamp(const fs::path& file) {
    struct stat info {};
    if (::stat(file.c_str(), &info) != 0) return "missing";
    return std::to_string(info.st_size) + ' ' + std::to_string(info.st_mtim.tv_sec) + '.' +
           std::to_string(info.st_mtim.tv_nsec);
}

// A record's lines: the compiler's stamp; the loader and its stamp; the libc's name, version and
// prefix; then the rpaths. The format's version is part of the file's name.
std::optional<CompilerFacts> recall(const fs::path& record, const std::string& compiler_stamp) {
    const auto text = read_memo(record).value_or("");
    const auto views = split_lines(text);
    const std::vector<std::string> lines(views.begin(), views.end());
    if (lines.size() < 6 || lines[0] != compiler_stamp || lines[2] != stamp(lines[1])) {
        return std::nullopt;
    }
    return CompilerFacts{Libc{lines[3], lines[4], lines[5]}, {lines.begin() + 6, lines.end()}};
}

}  // namespace

CompilerFacts probe_compiler(const fs::path& executable, const fs::path& cache_folder,
                             const std::vector<std::string>& flags,
                             const std::function<Environ()>& variables) {
    const auto key = sha256(executable.string() + '\n' + join(flags, "\n"));
    const auto record = cache_folder / ("compiler-v2-" + base32(key).substr(0, 32));
    const auto compiler_stamp = stamp(executable);
    if (auto known = recall(record, compiler_stamp)) return *std::move(known);

    const auto link = link_empty_program(executable, flags, variables ? variables() : Environ());
    CompilerFacts facts{libc_of(link.loader), rpaths_of(link)};
    if (!facts.libc) return facts;  // not kept: installing the libc's headers may mend it

    std::vector<std::string> lines{compiler_stamp,   link.loader,         stamp(link.loader),
                                   facts.libc->name, facts.libc->version, facts.libc->prefix};
    lines.insert(lines.end(), facts.implicit_rpaths.begin(), facts.implicit_rpaths.end());
    write_memo(record, join(lines, "\n") + '\n');
    return facts;
}

}  // namespace weft::host
