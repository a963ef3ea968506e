// Two scopes in a temporary folder, `low` and `high`.
#pragma once

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "config/scopes.hpp"

namespace weft::config {

class Scratch : public testing::Test {
protected:
    void write(const std::string& file, std::string_view text) { write_file(root / file, text); }

    // The message and hint that `read` fails with.
    template <class Read>
    std::string failure(Read read) {
        try {
            read(scopes);
        } catch (const Error& error) {
            return error.what() + (" | " + error.hint());
        }
        return "no error";
    }

    TempDir folder;
    fs::path root = folder.path();
    std::vector<std::string> warnings;
    Scopes scopes{
        .home = {.data = "/data", .cache = "/cache", .stage = "/stage"},
        .list = {{"low", root / "low"}, {"high", root / "high"}},
        .embedded_repo = "/embedded",
        .warn = [this](const std::string& message) { warnings.push_back(message); },
    };
};

}  // namespace weft::config
