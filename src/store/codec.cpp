#include "store/codec.hpp"

#include <vector>

#include "base/error.hpp"

namespace weft::store {
namespace {

// Ends a record. The first release wrote none, and does not look past the node.
constexpr std::size_t check_size = 4;

std::string check_of(std::string_view bytes) {
    std::uint32_t sum = 0x811c9dc5;  // FNV-1a
    for (const char c : bytes) sum = (sum ^ static_cast<unsigned char>(c)) * 0x1000193;
    std::string check;
    for (; check.size() < check_size; sum >>= 8) check += static_cast<char>(sum);
    return check;
}

// Numbers take seven bits a byte, lowest first, so that hosts of either byte order share a store.
class Writer {
public:
    void number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
        bytes_ += static_cast<char>(value);
    }
    void text(std::string_view value) {
        number(value.size());
        bytes_ += value;
    }
    void texts(const std::vector<std::string>& values) {
        number(values.size());
        for (const auto& value : values) text(value);
    }
    std::string take() { return bytes_ + check_of(bytes_); }

private:
    std::string bytes_;
};

class Reader {
public:
    explicit Reader(std::string_view bytes) : next_(bytes.data()), end_(next_ + bytes.size()) {}

    std::uint64_t number() {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64 && next_ != end_; shift += 7) {
            const auto byte = static_cast<unsigned char>(*next_++);
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) return value;
        }
        damaged();
    }
    // A number of things that each take at least a byte.
    std::size_t count() {
        const auto value = number();
        if (value > static_cast<std::size_t>(end_ - next_)) damaged();
        return value;
    }
    std::string_view view() {
        const auto size = count();
        next_ += size;
        return {next_ - size, size};
    }
    std::string text() { return std::string(view()); }
    template <typename Read>
    auto list(Read read) {
        std::vector<decltype(read())> values;
        const auto size = count();
        values.reserve(size);
        for (std::size_t i = 0; i < size; ++i) values.push_back(read());
        return values;
    }
    std::vector<std::string> texts() {
        return list([this] { return text(); });
    }

    void finish(std::string_view whole) const {
        const std::size_t used = next_ - whole.data();
        if (next_ != end_ && whole.substr(used) != check_of(whole.substr(0, used))) damaged();
    }

private:
    [[noreturn]] static void damaged() {
        throw Error("a record in the store's index is damaged", "run `weft reindex`");
    }

    const char* next_;
    const char* end_;
};

}  // namespace

Key key_of(std::string_view hash) {
    std::uint64_t value = 0xcbf29ce484222325;  // FNV-1a
    for (const char c : hash) value = (value ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return static_cast<Key>(value & ((std::uint64_t{1} << 62) - 1));
}

std::string encode(const spec::Node& node) {
    Writer out;
    for (const auto* field : {&node.name, &node.repo, &node.version.str(), &node.arch.platform,
                              &node.arch.os, &node.arch.target, &node.package_hash, &node.hash}) {
        out.text(*field);
    }
    out.number(node.variants.size());
    for (const auto& variant : node.variants) {
        out.text(variant.name);
        out.texts(variant.values);
        out.number(static_cast<unsigned>(variant.kind));
        out.number(variant.exact);
        out.number(variant.propagate);
    }
    out.texts(node.patches);
    out.number(node.flags.size());
    for (const auto& flag : node.flags) {
        out.text(flag.kind);
        out.text(flag.value);
        out.text(flag.group);
        out.number(flag.propagate);
    }
    out.number(node.external.has_value());
    if (node.external) {
        out.text(node.external->prefix);
        out.texts(node.external->modules);
        out.text(node.external->extra_attributes);
    }
    out.number(node.dependencies.size());
    for (const auto& edge : node.dependencies) {
        out.number(key_of(edge.node->hash));
        out.number(edge.types);
        out.texts(edge.virtuals);
    }
    return out.take();
}

// The fields of a braced list are evaluated in order, which is the order they were written in.
spec::NodePtr decode(std::string_view bytes, const std::function<spec::NodePtr(Key)>& dependency) {
    Reader in(bytes);
    auto node = std::make_shared<spec::Node>();
    node->name = in.view();
    node->repo = in.view();
    node->version = spec::Version::parse(in.view());
    node->arch = {in.text(), in.text(), in.text()};
    node->package_hash = in.text();
    node->hash = in.text();
    node->variants = in.list([&] {
        return spec::Variant{.name = in.text(),
                             .values = in.texts(),
                             .kind = static_cast<spec::Variant::Kind>(in.number()),
                             .exact = in.number() != 0,
                             .propagate = in.number() != 0};
    });
    node->patches = in.texts();
    node->flags = in.list([&] {
        return spec::Flag{in.text(), in.text(), in.text(), in.number() != 0};
    });
    if (in.number() != 0) node->external = spec::External{in.text(), in.texts(), in.text()};
    node->dependencies = in.list([&] {
        return spec::Dependency{.node = dependency(static_cast<Key>(in.number())),
                                .types = static_cast<spec::DepTypes>(in.number()),
                                .virtuals = in.texts()};
    });
    in.finish(bytes);
    return node;
}

}  // namespace weft::store
