// A list of texts as one word that any shell and any tool that copies environments passes intact.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "env/changes.hpp"

namespace weft::env {

class FieldWriter {
public:
    void text(std::string_view field);
    void number(std::size_t field) { text(std::to_string(field)); }
    void changes(const std::vector<Change>& changes);

    [[nodiscard]] const std::string& word() const { return word_; }

private:
    std::string word_;
};

// Each throws an Error if the next field is not what was asked for.
class FieldReader {
public:
    explicit FieldReader(std::string_view word) : rest_(word) {}

    std::string text();
    std::size_t number();
    std::vector<Change> changes();

private:
    std::string_view rest_;
};

}  // namespace weft::env
