#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/authoring.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/editor.hpp"
#include "cli/output/listing.hpp"
#include "recipe/python.hpp"

namespace weft::cli {
namespace {

recipe::Repository first_own_repository(Context& context) {
    for (const auto& each : context.python().repositories()) {
        if (!each.embedded() && !why_frozen(each)) return each;
    }
    throw Error("you have no repository of your own to put a recipe in",
                "make one with `weft repo create FOLDER NAMESPACE`");
}

void require_package_name(const std::string& name, const std::string& address) {
    if (name.empty()) throw Error("cannot tell a name from " + address, "give one with --name");
    if (name.front() == '-' ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos)
        throw Error(fmt::format("'{}' cannot name a package", name),
                    "give --name one of letters, digits and hyphens");
}

// Returns its checksum.
std::string unpack_release(Context& context, const source::Source& release) {
    const auto result = download_afresh(context, release);
    if (const auto* failure = std::get_if<source::Failure>(&result))
        throw Error(failure->message, failure->hint);
    keep_download(context, std::get<Download>(result), release);
    return std::get<Download>(result).sha256;
}

int run_create(Arguments& args, Context& context) {
    std::string address;
    std::string name;
    std::string kind;
    std::string folder;
    std::string name_space;
    bool force = false;
    bool skip_editor = false;
    args.example("weft create https://example.org/hello-1.2.tar.gz");
    args.example("weft create -n hello -t cmake --skip-editor ./v1.2.tar.gz");
    args.option("-n,--name", "NAME", name, "the package's name, instead of a guess");
    args.option("-t,--template", "KIND", kind,
                "its build system, such as cmake, instead of a guess");
    args.option("-r,--repo", "FOLDER", folder, "the repository; by default, the first of your own");
    args.option("-N,--namespace", "NAMESPACE", name_space, "the same, by its namespace");
    args.exclusive({"--repo", "--namespace"});
    args.flag("-f,--force", force, "replace a recipe of that name");
    args.flag("--skip-editor", skip_editor, "do not open the recipe");
    args.flag(
        "-b,--batch", [] {}, "for scripts: weft has no questions here");
    args.positional("URL", address, "the URL or file of a release; or only a name");
    args.parse();
    if (address.empty() && name.empty()) throw args.misuse("give a URL, a file or a name");

    const auto chosen = chosen_repository(context, folder, name_space);
    const auto repository = chosen ? *chosen : first_own_repository(context);
    if (auto error = why_frozen(repository)) throw std::move(*error);

    const auto found = ask_authoring(context, "identify", {{"address", address}, {"name", name}});
    const std::string url = found.at("url");
    const std::string version = found.at("version");
    const std::string extension = found.at("extension");
    if (url.empty() && address.find_first_of("./") != std::string::npos)
        throw Error(address + " is neither a URL nor a file");
    name = found.at("name");
    require_package_name(name, address);

    const TempDir scratch;
    const source::Source release{
        .name = version.empty() ? name : name + '-' + version,
        .package = name,
        .urls = {url},
        .extension = extension,
        .expand = url.empty() || (!extension.empty() && extension != "whl"),
        .destination = scratch.path() / "source"};
    const auto sha256 = url.empty() || kind == "bundle" ? "" : unpack_release(context, release);
    const auto draft = ask_authoring(context, "draft",
                                     {{"repository",
                                       {{"namespace", repository.name},
                                        {"root", repository.root.string()},
                                        {"api", repository.api_major},
                                        {"subdirectory", repository.subdirectory}}},
                                      {"name", name},
                                      {"template", kind},
                                      {"source", release.destination.string()},
                                      {"url", url},
                                      {"version", version},
                                      {"sha256", sha256},
                                      {"expand", release.expand}});
    const std::string file = draft.at("file");
    if (fs::exists(file) && !force) throw Error(file + " exists already", "--force replaces it");
    write_file(file, draft.at("text").get<std::string>(), Durable::yes);
    report_path(
        fmt::format("wrote a recipe for {} from the {} template:",
                    draft.at("name").get<std::string>(), draft.at("template").get<std::string>()),
        file);
    if (!skip_editor) edit_file(file);
    return 0;
}

}  // namespace

extern const Command create_command{"create", "write a recipe for a release", run_create};

}  // namespace weft::cli
