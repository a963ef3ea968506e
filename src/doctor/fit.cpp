#include "doctor/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/file.hpp"
#include "base/text.hpp"
#include "config/section.hpp"
#include "config/yaml.hpp"
#include "spec/target.hpp"

namespace weft::doctor {
namespace {

// Whichever package is built for a vendor's GPUs should be built for the ones that are there.
void add_architectures(std::vector<Wish>& wishes, const std::vector<host::Gpu>& gpus,
                       std::string_view vendor, const char* when, const char* variant) {
    std::set<std::string_view> found;
    for (const host::Gpu& gpu : gpus) {
        if (gpu.vendor == vendor && !gpu.architecture.empty()) found.insert(gpu.architecture);
    }
    if (found.empty()) return;
    const auto wanted = spec::Spec::parse(fmt::format("{}={}", variant, join(found, ",")));
    wishes.push_back({{config::Requirement::Kind::prefer, {wanted}, spec::Spec::parse(when)}});
}

}  // namespace

FitRules::FitRules(const std::vector<fs::path>& files) {
    for (const fs::path& file : files) {
        const auto text = read_file_if_exists(file);
        if (!text) continue;
        const config::Value root = config::section_of(config::parse_yaml(*text, {file}), "fit");
        for (const config::Value& hardware : root.entries()) {
            for (const config::Value& entry : hardware.entries()) {
                std::erase_if(entries_, [&](const auto& old) {
                    return old.first == hardware.key && old.second.key == entry.key;
                });
                entries_.emplace_back(hardware.key, entry);
            }
        }
    }
}

bool FitRules::speak_of(std::string_view package) const {
    return std::ranges::any_of(entries_,
                               [&](const auto& entry) { return entry.second.key == package; });
}

void FitRules::add(std::vector<Wish>& wishes, std::string_view key,
                   const std::string& device) const {
    for (const auto& [hardware, entry] : entries_) {
        if (hardware != key || entry.is(config::Value::Kind::null)) continue;
        // With the column, since the origin is what tells a wish from those on the same line.
        const Origin origin{entry.where(entry.key_at)};
        Wish wish{{.kind = config::Requirement::Kind::any_of, .origin = origin}, device};
        auto& alternatives = wish.requirement.alternatives;
        for (const config::Value& each : entry.one_or_more())
            alternatives.emplace_back(config::spec_of(each)).name = entry.key;
        const auto is_same = [&](const Wish& old) {
            return old.requirement.alternatives == alternatives;
        };
        if (!alternatives.empty() && std::ranges::none_of(wishes, is_same))
            wishes.push_back(std::move(wish));
    }
}

std::vector<Wish> FitRules::wishes(const host::Hardware& hardware) const {
    std::vector<Wish> wishes;
    for (const host::Adapter& adapter : hardware.adapters) {
        if (!adapter.active) continue;
        add(wishes, adapter.kind, fmt::format("the {} adapter {}", adapter.kind, adapter.name));
        add(wishes, adapter.driver, "");
    }
    for (const host::Gpu& gpu : hardware.gpus)
        add(wishes, gpu.vendor, fmt::format("the {} GPU", gpu.vendor));
    add_architectures(wishes, hardware.gpus, "nvidia", "+cuda", "cuda_arch");
    add_architectures(wishes, hardware.gpus, "amd", "+rocm", "amdgpu_target");
    for (const std::string& module : hardware.modules) add(wishes, module, "");
    add(wishes, hardware.scheduler, "");
    return wishes;
}

std::string common_target(std::string_view here, std::string_view there) {
    const spec::Target* ours = spec::find_target(here);
    const spec::Target* theirs = spec::find_target(there);
    std::vector<const spec::Target*> shared = ours->ancestors();
    shared.insert(shared.begin(), ours);
    std::erase_if(shared, [&](const spec::Target* each) { return !theirs->runs(*each); });
    if (shared.empty()) {
        throw Error(fmt::format("this host is a {}, and cannot build for a {}", here, there),
                    "run weft on a node of that kind");
    }
    const auto age = [](const spec::Target* each) { return each->ancestors().size(); };
    return std::string(std::ranges::max(shared, {}, age)->name);
}

}  // namespace weft::doctor
