#include "doctor/library.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/text.hpp"
#include "config/section.hpp"
#include "config/yaml.hpp"

namespace weft::doctor {
namespace {

std::vector<Mismatch::Term> terms_under(const config::Value& rule, std::string_view key,
                                        const Library& library) {
    std::vector<Mismatch::Term> terms;
    const config::Value* value = rule.find(key);
    if (value == nullptr) return terms;
    std::vector<std::string_view> own;
    own.reserve(library.capabilities.size());
    for (const Capability& each : library.capabilities) own.emplace_back(each.name);
    for (const config::Value& each : value->one_or_more()) {
        if (const auto parts = split_once(each.text(), '.')) {
            terms.push_back({std::string(parts->first), std::string(parts->second), each.origin()});
        } else if (std::ranges::find(own, each.text()) != own.end()) {
            terms.push_back({{}, each.text()});
        } else {
            throw each.error(fmt::format("there is no capability '{}'", each.text()),
                             did_you_mean(each.text(), own));
        }
    }
    return terms;
}

Mismatch mismatch_from(const config::Value& rule, const Library& library) {
    config::refuse_unknown_keys(rule,
                                {"with", "without", "when", "unless", "severity", "says", "hint"});
    Mismatch mismatch{.with = terms_under(rule, "with", library),
                      .without = terms_under(rule, "without", library),
                      .unless = config::specs_under(rule, "unless"),
                      .message = std::string(trim(rule.required("says").text()))};
    if (const auto* when = rule.find("when")) mismatch.when = config::spec_of(*when);
    if (const auto* hint = rule.find("hint")) mismatch.hint = trim(hint->text());
    if (const auto* severity = rule.find("severity"))
        mismatch.severity = static_cast<Finding::Severity>(severity->choice({"warning", "error"}));
    return mismatch;
}

Library library_from(config::Value description) {
    config::refuse_unknown_keys(description,
                                {"environment", "probes", "version", "capabilities", "mismatches"});
    Library library;
    if (const config::Value* capabilities = description.find("capabilities")) {
        for (const config::Value& entry : capabilities->entries()) {
            config::refuse_unknown_keys(entry, {"asked", "built", "usable", "needs", "log"});
            library.capabilities.push_back({entry.key, config::specs_under(entry, "asked")});
        }
    }
    if (const config::Value* rules = description.find("mismatches")) {
        for (const config::Value& rule : rules->elements())
            library.mismatches.push_back(mismatch_from(rule, library));
    }
    library.description = std::move(description);
    return library;
}

}  // namespace

const spec::Spec* Capability::asked_by(const Subject& subject) const {
    const auto is_promised = [&](const spec::Variant& wanted) {
        const spec::Variant* promised = subject.promised.variant(wanted.name);
        return promised != nullptr && promised->satisfies(wanted);
    };
    const auto found = std::ranges::find_if(asked, [&](const spec::Spec& each) {
        if (subject.node->external && each.variants.empty()) return false;
        return subject.node->satisfies(each) && std::ranges::all_of(each.variants, is_promised);
    });
    return found == asked.end() ? nullptr : &*found;
}

Answer Capability::expected(const Subject& subject) const {
    if (asked_by(subject) != nullptr) return Answer::yes;
    // A recipe that has no such variant leaves the choice to configure.
    const auto is_declined = [&](const spec::Variant& wanted) {
        const spec::Variant* promised = subject.promised.variant(wanted.name);
        return promised != nullptr && !promised->intersects(wanted);
    };
    const bool declined = std::ranges::any_of(asked, [&](const spec::Spec& each) {
        return std::ranges::any_of(each.variants, is_declined);
    });
    return declined ? Answer::no : Answer::unknown;
}

Libraries::Libraries(const std::vector<fs::path>& folders) {
    for (const fs::path& folder : folders) {
        std::error_code absent;
        for (const fs::path& file : fs::directory_iterator(folder, absent)) {
            if (file.extension() == ".yaml") files_[file.stem()].push_back(file);
        }
    }
}

const Library* Libraries::find(std::string_view name) {
    if (const auto known = read_.find(name); known != read_.end()) return &known->second;
    const auto files = files_.find(name);
    if (files == files_.end()) return nullptr;
    config::Value merged = config::Value::map();
    for (const fs::path& file : files->second) {
        auto part = config::section_of(config::parse_yaml(read_file(file), {file}), "library");
        if (!part.entries().empty()) config::merge_into(merged, std::move(part));
    }
    return &read_.emplace(name, library_from(std::move(merged))).first->second;
}

}  // namespace weft::doctor
