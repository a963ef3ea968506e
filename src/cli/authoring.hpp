// What the commands that write recipes share.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <variant>

#include "base/error.hpp"
#include "base/file.hpp"
#include "recipe/repository.hpp"
#include "source/job.hpp"

namespace weft::cli {

class Context;

// Asks weft_worker/authoring. What goes wrong there is thrown as an Error.
nlohmann::json ask_authoring(Context& context, const char* question,
                             const nlohmann::json& arguments);

// The one in the folder `path`, or else the one of `name_space`; nothing if both are empty.
std::optional<recipe::Repository> chosen_repository(Context& context, const std::string& path,
                                                    const std::string& name_space);

// Why a change to its recipes would not be seen, if it would not.
std::optional<Error> why_frozen(const recipe::Repository& repository);

// A file as the mirrors or its own URLs serve it now, whatever the cache holds.
struct Download {
    TempDir folder;
    fs::path file;
    std::string from;
    std::string sha256;
};
std::variant<Download, source::Failure> download_afresh(Context& context, source::Source source);

// Keeps it in the cache as `source`, so that a build need not fetch it again, and unpacks it into
// the source's destination, if it has one.
void keep_download(Context& context, const Download& download, source::Source source);

}  // namespace weft::cli
