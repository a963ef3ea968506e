// The input is a repository's index. Its checksums are put right first, or no change to it would
// get past them.
#include <fmt/core.h>

#include <cstring>

#include "harness.hpp"
#include "recipe/decode.hpp"

namespace weft::fuzz {
namespace {

namespace fb = recipe::fb;

std::string_view bytes_of(const fb::Section& section, std::string_view file) {
    return file.substr(std::min<std::size_t>(section.offset(), file.size()), section.size());
}

fb::Section resealed(const fb::Section& section, std::string_view file) {
    return {section.offset(), section.size(), recipe::section_checksum(bytes_of(section, file))};
}

std::string with_true_checksums(std::string_view input) {
    std::string file(input);
    recipe::IndexHeader header;
    if (file.size() < sizeof header) return file;
    std::memcpy(&header, file.data(), sizeof header);
    if (header.directory.offset() % alignof(fb::Section) != 0) return file;

    if (const auto* directory = recipe::root_in<fb::Directory>(bytes_of(header.directory, file))) {
        std::vector sections{directory->graph(), directory->ledger(), directory->inside(),
                             directory->outside()};
        for (const auto* entry : *directory->entries()) sections.push_back(entry->recipe());
        for (const auto* each : sections) *const_cast<fb::Section*>(each) = resealed(*each, file);
    }
    header.directory = resealed(header.directory, file);
    std::memcpy(file.data(), &header, sizeof header);
    return file;
}

void read_groups(const recipe::Tables<fb::Group>& groups) {
    for (const auto* group : groups) {
        if (const auto* found = recipe::lookup(groups, recipe::view(group->name())))
            static_cast<void>(recipe::views(found->members()));
    }
}

void read_recipe(const fb::Recipe& stored, std::string_view name) {
    if (const auto* failure = stored.failure()) {
        static_cast<void>(failure->file()->str() + failure->message()->str());
        return;
    }
    const recipe::Repository repository;
    const recipe::Recipe decoded = recipe::decode(stored, name, repository);
    const auto parse = [&](recipe::SpecId id) {
        accepted([&] { return decoded.specs[id].empty(); });
    };
    for (const auto& each : decoded.dependencies) {
        parse(each.spec);
        for (const auto& patch : each.patches) parse(patch.when);
    }
    for (const auto& each : decoded.variants) {
        for (const auto& value : each.values) parse(value.when);
    }
    for (const auto& each : decoded.conflicts) parse(each.spec);
    for (const auto& each : decoded.requirements) std::ranges::for_each(each.alternatives, parse);
    for (const auto& each : decoded.provides) std::ranges::for_each(each.virtuals, parse);
    const auto parse_conditions = [&](const auto&... lists) {
        (std::ranges::for_each(lists, [&](const auto& each) { parse(each.when); }), ...);
    };
    parse_conditions(decoded.dependencies, decoded.variants, decoded.conflicts, decoded.patches,
                     decoded.requirements, decoded.provides, decoded.resources,
                     decoded.about.licenses);
}

}  // namespace

void recipe_index(std::string_view input) {
    const Fd fd = memory_file(with_true_checksums(input));
    const auto file = recipe::IndexFile::open(fmt::format("/proc/self/fd/{}", fd.get()));
    if (!file) return;
    const fb::Directory& directory = file->directory();
    read_groups(*directory.providers());
    read_groups(*directory.tags());
    for (const auto* entry : *directory.entries()) {
        if (const auto* stored = file->read<fb::Recipe>(entry->recipe()))
            read_recipe(*stored, recipe::view(entry->name()));
    }
    if (const auto* graph = file->read<fb::Graph>(directory.graph())) {
        for (const auto* groups : {graph->needs(), graph->demands(), graph->patchers()})
            read_groups(*groups);
    }
    for (const auto* section : {directory.inside(), directory.outside()}) {
        const auto* inputs = file->read<fb::Inputs>(section);
        if (inputs == nullptr) continue;
        for (const auto* each : *inputs->items())
            static_cast<void>(each->key()->str() + each->state()->str());
    }
    if (const auto* ledger = file->read<fb::Ledger>(directory.ledger())) {
        for (const auto* uses : *ledger->recipes())
            static_cast<void>(std::ranges::count(*uses->inputs(), 0U));
    }
}

}  // namespace weft::fuzz
