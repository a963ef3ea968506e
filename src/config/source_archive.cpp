#include "config/source_archive.hpp"

#include "config/section.hpp"

namespace weft::config {
namespace {

// They become parts of a URL.
std::vector<std::string> archive_names(const Value* list, std::string_view example) {
    std::vector<std::string> names;
    if (list == nullptr) return names;
    for (const Value& each : list->one_or_more()) {
        const std::string& name = names.emplace_back(each.text());
        if (name.empty() || name.find_first_of(" \t\n,:?#") != std::string::npos)
            throw each.mistyped("one name, such as " + std::string(example));
    }
    return names;
}

}  // namespace

SourceArchive read_source_archive(const Scopes& scopes) {
    Section section(scopes, "config");
    const Value* settings = section.root().find("source_archive");
    if (settings == nullptr) return {};
    section.check_keys(*settings, {"suites", "components", "url"});
    SourceArchive archive{archive_names(settings->find("suites"), "bookworm"),
                          archive_names(settings->find("components"), "main")};
    if (const Value* url = settings->find("url")) {
        archive.url = section.expanded(*url);
        if (archive.url.find("://") == std::string::npos) archive.url = section.path(*url);
    }
    return archive;
}

}  // namespace weft::config
