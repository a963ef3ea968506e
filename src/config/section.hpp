// One section, merged over all the scopes, and what its readers have in common.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "config/scopes.hpp"
#include "config/value.hpp"
#include "spec/spec.hpp"

namespace weft::config {

class Section {
public:
    using Keys = std::initializer_list<std::string_view>;

    // `upgrade` rewrites each scope's part from an older form before it is merged.
    Section(const Scopes& scopes, const std::string& name, Value defaults = {},
            void (*upgrade)(Value&) = nullptr);

    [[nodiscard]] const Value& root() const { return root_; }

    // Refuses any key of `map` that is neither read by the caller nor `unused`: Spack's alone.
    void check_keys(const Value& map, Keys read, Keys unused = {});
    // Warns that weft does not act on `what`, once however often it is written.
    void pass_over(const Value& value, const std::string& what);
    void warn(const Value& value, const std::string& message) const;

    // Expands `$variables` and `~`. Throws UnsetVariable rather than make a folder called "$x".
    [[nodiscard]] std::string expanded(const Value& value) const;
    // The same, made absolute from the folder of the file it is written in.
    [[nodiscard]] std::filesystem::path path(const Value& value) const;

private:
    const Scopes& scopes_;
    Value root_;
    std::set<std::string> passed_over_;
};

class UnsetVariable : public Error {
public:
    using Error::Error;
};

// The value under the file's one key, `name`; null if the document is empty.
Value section_of(Value document, const std::string& name);

void refuse_unknown_keys(const Value& map, Section::Keys read, Section::Keys unused = {});

// Calls `parse` on the text of `value`, and gives its errors that place.
template <class Parse>
auto parsed(const Value& value, Parse parse) {
    const std::string& text = value.text();
    try {
        return parse(text);
    } catch (const Error& fault) {
        throw value.error(fault.what(), fault.hint());
    }
}

inline spec::Spec spec_of(const Value& value) {
    return parsed(value, spec::Spec::parse);
}

inline std::vector<spec::Spec> specs_of(const Value& value) {
    std::vector<spec::Spec> specs;
    for (const Value& each : value.one_or_more()) specs.push_back(spec_of(each));
    return specs;
}

// None if `map` lacks that key.
inline std::vector<spec::Spec> specs_under(const Value& map, std::string_view key) {
    const Value* list = map.find(key);
    return list != nullptr ? specs_of(*list) : std::vector<spec::Spec>();
}

// The key of a map's entry, read as a spec.
spec::Spec spec_in_key(const Value& entry);

}  // namespace weft::config
