// What an install was built on: the externals' files that it uses, as they were then.
//
// An external's hash stays the same when its files change. So the fingerprints are kept with each
// install, which tells those built before a change from those built after it.
#pragma once

#include "doctor/linkage_rules.hpp"
#include "doctor/report.hpp"

namespace weft::doctor {

struct Fingerprint {
    std::string target;    // the file's name with links followed, which often holds a version
    std::string identity;  // empty if the file is gone

    static Fingerprint of(const std::filesystem::path& file);
    friend bool operator==(const Fingerprint&, const Fingerprint&) = default;
};

struct UsedFile {
    std::string external;  // its hash
    bool to_run = true;    // a compiler is needed only to build
    std::string path;
    Fingerprint fingerprint;
};

using Footing = std::vector<UsedFile>;

// For a finished build, before it enters the store. It writes nothing if no external is used.
void record_footing(const Subject& subject, const store::Store& store, const LinkageRules& rules);
// Keeps an external's spec as the settings have it, for when they no longer do.
void record_declared(const std::filesystem::path& metadata, const spec::Spec& declared);

// Each gives nothing if there is no record, warns of a damaged one, and refuses a newer one.
Footing read_footing(const std::filesystem::path& metadata);
std::optional<spec::Spec> read_declared(const std::filesystem::path& metadata);

}  // namespace weft::doctor
