#include "source/program/obtain.hpp"

#include "base/digest.hpp"
#include "base/file.hpp"
#include "base/lock.hpp"

namespace weft::source {
namespace {

bool is_intact(const fs::path& file, const Source& source) {
    const auto algorithm = algorithm_of(source.checksum);
    return algorithm && fs::exists(file) && hex(digest_file(file, *algorithm)) == source.checksum;
}

}  // namespace

Outcome obtain(const fs::path& folder, const fs::path& path, const Source& source, const Job& job,
               const Report& report) {
    const fs::path file = folder / path;
    if (is_intact(file, source)) return Fetched{source.name, file, "", true};

    // Whoever waits here finds the file downloaded. The lock also lets the partial file have a
    // fixed name, so that killed downloads do not pile up.
    const auto byte = std::stoll("0" + source.checksum.substr(0, 7), nullptr, 16);
    const auto lock = FileLock::acquire(folder / ".lock", LockMode::exclusive, {byte, 1});
    if (is_intact(file, source)) return Fetched{source.name, file, "", true};
    if (fs::remove(file)) report(Warning{"removed " + file.string() + ": wrong checksum"});

    make_folders(file.parent_path());
    const fs::path partial = file.string() + ".part";
    Search search(source, job, report, partial);
    if (auto from = search.run()) {
        publish_file(partial, file);
        return Fetched{source.name, std::move(*from)};
    }
    fs::remove(partial);
    return search.failure();
}

}  // namespace weft::source
