#include "store/derived_index.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/file.hpp"
#include "base/terminal.hpp"

namespace weft::store {
namespace {

// Raise it with the index's format, and when the same list would give other records.
constexpr int derived_version = 1;

}  // namespace

Index derived_index(const fs::path& folder, std::string_view source, std::string_view edition,
                    const std::function<std::vector<Index::Record>()>& scan) {
    const fs::path file = folder / fmt::format("{}-{}.v{}.sqlite", short_digest(source),
                                               short_digest(edition), derived_version);
    const auto make = [=, source = std::string(source)] {
        auto index = Index::in_memory();
        index.fill(scan);
        try {
            write_file(file, index.image(), Durable::yes);
            drop_derived_indexes(folder, source, file);
        } catch (const Error& error) {
            warn(fmt::format("{} is read in full each time, since its index cannot be kept: {}",
                             source, error.what()));
        }
        return index;
    };
    try {
        auto stored = Index::open(file);
        stored.when_damaged(make);
        if (stored.is_filled()) return stored;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): absent or damaged, so made anew
    }
    return make();
}

void drop_derived_indexes(const fs::path& folder, std::string_view source, const fs::path& kept) {
    const std::string start = short_digest(source) + '-';
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
        const fs::path& file = entry.path();
        if (file != kept && file.extension() == ".sqlite" &&
            file.filename().native().starts_with(start)) {
            fs::remove(file, ignored);
        }
    }
}

}  // namespace weft::store
