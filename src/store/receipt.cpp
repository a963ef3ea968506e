#include "store/receipt.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/terminal.hpp"
#include "spec/json.hpp"

namespace weft::store {
namespace {

constexpr int format_version = 1;

}  // namespace

fs::path receipt_file(const fs::path& metadata) {
    return metadata / "install.json";
}

void write_spec(const fs::path& metadata, const spec::NodePtr& node) {
    write_file(metadata / "spec.json", spec::to_json(node) + '\n', Durable::yes);
}

void write_receipt(const fs::path& metadata, const Install& install,
                   const std::optional<Access>& access) {
    AtomicFile receipt(receipt_file(metadata));
    receipt.write(fmt::format("{{\"version\": {}, \"explicit\": {}, \"time\": {}}}\n",
                              format_version, install.is_explicit, install.time));
    if (access) grant(receipt.draft(), *access);
    receipt.commit(Durable::yes);
}

bool has_receipt(const fs::path& metadata) {
    return ::access(receipt_file(metadata).c_str(), F_OK) == 0;
}

bool lacks_receipt(const fs::path& metadata) {
    // Opening a folder makes NFS forget which names it took for missing.
    fs::path folder;
    for (const auto& name : metadata)
        Fd(::open((folder /= name).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).close();
    const fs::path file = receipt_file(metadata);
    if (::access(file.c_str(), F_OK) == 0) return false;
    if (errno != ENOENT && errno != ENOTDIR) throw_errno("cannot look for " + file.string());
    return true;
}

void remove_receipt(const fs::path& metadata) {
    remove_tree(receipt_file(metadata));
    flush_folder(metadata);  // or a power cut could bring it back to half a prefix
}

std::optional<Install> read_receipt(const fs::path& metadata, spec::NodePtr node) {
    const auto file = receipt_file(metadata);
    const auto text = read_file_if_exists(file);
    if (!text) return {};
    Install install{std::move(node)};
    try {
        const auto receipt = nlohmann::json::parse(*text);
        if (const int version = receipt.at("version"); version > format_version)
            throw NewerFormat(file, version, format_version);
        install.is_explicit = receipt.at("explicit");
        install.time = receipt.at("time");
    } catch (const nlohmann::json::exception& error) {
        warn(fmt::format("{} is damaged: {}", file.string(), error.what()));
    }
    return install;
}

std::optional<Install> read_install(const fs::path& metadata) {
    auto install = read_receipt(metadata, nullptr);
    if (!install) return {};
    try {
        const auto file = metadata / "spec.json";
        install->node = spec::from_json(read_file(file), file.string());
    } catch (const Error& error) {
        // Without its receipt it is not damaged: another weft has just taken it away.
        if (has_receipt(metadata)) warn(fmt::format("leaving an install out: {}", error.what()));
        return {};
    }
    return install;
}

}  // namespace weft::store
