#include "recipe/index_file.hpp"

#include <array>
#include <cstring>
#include <deque>
#include <map>
#include <unordered_map>

namespace weft::recipe {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;
using Groups = std::map<std::string_view, std::vector<std::string_view>>;

constexpr std::array<char, 8> magic{'w', 'e', 'f', 't', '-', 'i', 'd', 'x'};
constexpr std::size_t alignment = 8;

// Lays the sections out first and copies them last, since most are views of the previous file.
class Writer {
public:
    // `section` must outlive the writer.
    fb::Section add(std::string_view section) {
        const fb::Section placed(size_, section.size(), section_checksum(section));
        sections_.push_back(section);
        size_ += section.size() + padding(section);
        return placed;
    }

    template <class Root>
    fb::Section add(Builder& builder, flatbuffers::Offset<Root> root) {
        builder.Finish(root);
        return add(owned_.emplace_back(reinterpret_cast<const char*>(builder.GetBufferPointer()),
                                       builder.GetSize()));
    }

    void finish(const fs::path& path, const fb::Section& directory) const {
        constexpr std::size_t chunk = 1 << 18;
        const IndexHeader header{magic, format_version, directory};
        AtomicFile file(path);
        std::string buffer(reinterpret_cast<const char*>(&header), sizeof header);
        for (const auto section : sections_) {
            buffer.append(section).append(padding(section), '\0');
            if (buffer.size() < chunk) continue;
            file.write(buffer);
            buffer.clear();
        }
        file.write(buffer);
        file.commit();
    }

private:
    static std::size_t padding(std::string_view section) { return -section.size() % alignment; }

    std::vector<std::string_view> sections_;
    std::deque<std::string> owned_;
    std::size_t size_ = sizeof(IndexHeader);
};

// Writes each text once. The builder's own pool is a tree, which is ten times slower.
class NameWriter {
public:
    explicit NameWriter(Builder& builder) : builder_(builder) {}

    flatbuffers::Offset<flatbuffers::String> operator()(std::string_view text) {
        auto& offset = written_[text];
        if (offset.IsNull()) offset = builder_.CreateString(text.data(), text.size());
        return offset;
    }

    flatbuffers::Offset<Tables<fb::Group>> operator()(const Groups& groups) {
        std::vector<flatbuffers::Offset<fb::Group>> tables;
        std::vector<flatbuffers::Offset<flatbuffers::String>> offsets;
        for (const auto& [name, members] : groups) {
            offsets.clear();
            for (const auto member : members) offsets.push_back((*this)(member));
            const auto list = builder_.CreateVector(offsets);
            tables.push_back(fb::CreateGroup(builder_, (*this)(name), list));
        }
        return builder_.CreateVector(tables);
    }

private:
    Builder& builder_;
    std::unordered_map<std::string_view, flatbuffers::Offset<flatbuffers::String>> written_;
};

const fb::Recipe& recipe_of(const IndexContents::Entry& entry) {
    return *flatbuffers::GetRoot<fb::Recipe>(entry.recipe.data());
}

using Field = const Tables<flatbuffers::String>* (fb::Recipe::*)() const;

// Each text in `field` of any recipe, with the recipes that have it.
Groups recipes_by(Field field, const IndexContents& contents) {
    Groups groups;
    for (const auto& entry : contents.entries) {
        if (const auto* texts = (recipe_of(entry).*field)()) {
            for (const auto* text : *texts) groups[view(text)].push_back(entry.name);
        }
    }
    return groups;
}

fb::Section add_graph(Writer& writer, const IndexContents& contents) {
    Groups needs;
    for (const auto& entry : contents.entries) {
        if (const auto* texts = recipe_of(entry).needs()) {
            auto& members = needs.try_emplace(needs.end(), entry.name)->second;
            for (const auto* text : *texts) members.push_back(view(text));
        }
    }
    Builder builder;
    NameWriter names(builder);
    return writer.add(builder, fb::CreateGraph(builder, names(needs),
                                               names(recipes_by(&fb::Recipe::demands, contents)),
                                               names(recipes_by(&fb::Recipe::patched, contents))));
}

// Sorts the inputs into those within the repository and the rest, and numbers them.
class Numbering {
public:
    Numbering(const Repository& repository, const IndexContents& contents)
        : prefix_(repository.root.string() + "/") {
        add(contents.api);
        add(contents.listing);
        for (const auto& entry : contents.entries) add(entry.inputs);
        std::uint32_t next = 0;
        for (const auto* input : outside_) numbers_[input] = next++;
        for (const auto* input : inside_) numbers_[input] = next++;
    }

    fb::Section add_outside(Writer& writer) const { return add_inputs(writer, outside_, 0); }
    fb::Section add_inside(Writer& writer) const {
        return add_inputs(writer, inside_, prefix_.size());
    }

    fb::Section add_ledger(Writer& writer, const IndexContents& contents) const {
        Builder builder;
        std::vector<std::uint32_t> numbers;
        const auto uses = [&](const std::vector<const Input*>& inputs) {
            numbers.clear();
            for (const auto* input : inputs) numbers.push_back(numbers_.at(input));
            return fb::CreateUsesDirect(builder, &numbers);
        };
        std::vector<flatbuffers::Offset<fb::Uses>> recipes;
        for (const auto& entry : contents.entries) recipes.push_back(uses(entry.inputs));
        return writer.add(builder, fb::CreateLedgerDirect(builder, uses(contents.api), &recipes));
    }

private:
    void add(const std::vector<const Input*>& inputs) {
        for (const auto* input : inputs) {
            if (!numbers_.try_emplace(input).second) continue;
            (input->key.starts_with(prefix_) ? inside_ : outside_).push_back(input);
        }
    }

    static fb::Section add_inputs(Writer& writer, const std::vector<const Input*>& inputs,
                                  std::size_t skip) {
        Builder builder;
        std::vector<flatbuffers::Offset<fb::Input>> tables;
        tables.reserve(inputs.size());
        for (const auto* input : inputs) {
            tables.push_back(fb::CreateInputDirect(builder, static_cast<std::uint8_t>(input->kind),
                                                   input->key.c_str() + skip,
                                                   input->state.c_str()));
        }
        return writer.add(builder, fb::CreateInputsDirect(builder, &tables));
    }

    std::string prefix_;
    std::vector<const Input*> outside_;
    std::vector<const Input*> inside_;
    std::unordered_map<const Input*, std::uint32_t> numbers_;
};

}  // namespace

std::unique_ptr<IndexFile> IndexFile::open(const fs::path& path) {
    auto mapped = MappedFile::open_if_exists(path);
    if (!mapped || mapped->bytes().size() < sizeof(IndexHeader)) return nullptr;
    IndexHeader header;
    std::memcpy(&header, mapped->bytes().data(), sizeof header);
    if (header.magic != magic || header.version != format_version) return nullptr;

    auto file = std::make_unique<IndexFile>();
    file->file_ = std::move(*mapped);
    file->directory_ = file->read<fb::Directory>(&header.directory);
    if (file->directory_ == nullptr) return nullptr;
    return file;
}

std::string_view IndexFile::bytes(const fb::Section& section) const {
    const auto all = file_.bytes();
    if (section.offset() > all.size() || section.offset() % alignment != 0) return {};
    const auto found = all.substr(section.offset(), section.size());
    return section_checksum(found) == section.checksum() ? found : std::string_view{};
}

void write_index(const fs::path& path, const Repository& repository,
                 const IndexContents& contents) {
    Writer writer;
    Builder builder;
    NameWriter names(builder);

    std::vector<flatbuffers::Offset<fb::Entry>> entries;
    entries.reserve(contents.entries.size());
    for (const auto& entry : contents.entries) {
        const auto section = writer.add(entry.recipe);
        entries.push_back(fb::CreateEntry(builder, names(entry.name), &section,
                                          recipe_of(entry).failure() != nullptr));
    }
    const Numbering numbering(repository, contents);
    const auto ledger = numbering.add_ledger(writer, contents);
    const auto inside = numbering.add_inside(writer);
    const auto outside = numbering.add_outside(writer);
    const auto graph = add_graph(writer, contents);

    const auto directory = fb::CreateDirectory(
        builder, names(repository.commit), builder.CreateVector(entries),
        names(recipes_by(&fb::Recipe::virtuals, contents)),
        names(recipes_by(&fb::Recipe::tags, contents)), &graph, &ledger, &inside, &outside);
    writer.finish(path, writer.add(builder, directory));
}

}  // namespace weft::recipe
