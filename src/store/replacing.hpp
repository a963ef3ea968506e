// Building an install again without losing it.
//
// A build must go into the real prefix, so the old one waits beside it under a hidden name. Its row
// in the index is `unsure` meanwhile, so that whoever reads it after every process has died finds
// the old one and puts it back. These work on paths alone, so that a forked process may call them.
// The caller holds the node's making lock.
#pragma once

#include <filesystem>
#include <string>

namespace weft::store {

struct Replacement {
    std::filesystem::path root;
    std::string hash;
    std::filesystem::path prefix;

    [[nodiscard]] std::filesystem::path aside() const;

    void set_aside() const;
    [[nodiscard]] bool is_set_aside() const;  // needs no lock
    // Ends it, however far it came: a new prefix stays if it has a receipt, and otherwise the old
    // one returns. Says whether it did.
    bool settle() const;  // NOLINT(modernize-use-nodiscard)
    void discard_old() const;
};

}  // namespace weft::store
