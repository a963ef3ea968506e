#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "base/error.hpp"
#include "spec/json.hpp"
#include "spec/json_graph.hpp"
#include "spec/json_node.hpp"
#include "spec/lexical.hpp"
#include "spec/vet.hpp"

namespace weft::spec {
namespace {

using Json = nlohmann::json;

constexpr int format_version = 5;
constexpr int max_values = 50'000'000;

// A key that is absent is the same as one that is null.
const Json& optional(const Json& object, const char* key) {
    static const Json null;
    const auto found = object.find(key);
    return found == object.end() ? null : *found;
}

std::string text_or_empty(const Json& value) {
    return value.is_null() ? "" : value.get<std::string>();
}

std::vector<std::string> texts(const Json& list) {
    return list.is_null() ? std::vector<std::string>() : list.get<std::vector<std::string>>();
}

Variant read_variant(const std::string& name, const Json& value) {
    const auto scalar = [](const Json& item) {
        return item.is_number() || item.is_boolean() ? item.dump() : item.get<std::string>();
    };
    Variant variant{name};
    if (value.is_array()) {
        for (const auto& item : value) variant.values.push_back(scalar(item));
        return variant;
    }
    auto text = scalar(value);
    if (text == "True" || text == "False") text[0] = text == "True" ? 't' : 'f';
    variant.kind =
        text == "true" || text == "false" ? Variant::Kind::boolean : Variant::Kind::single;
    variant.values.push_back(std::move(text));
    return variant;
}

void read_parameters(const Json& parameters, Node& node) {
    for (const auto& item : parameters.items()) {
        if (lexical::is_flag_kind(item.key())) {
            const auto values = texts(item.value());
            const auto group = join(values, " ");
            for (const auto& value : values) node.flags.push_back({item.key(), value, group});
        } else if (item.key() != "patches") {
            node.variants.push_back(read_variant(item.key(), item.value()));
        } else if (node.patches.empty()) {
            node.patches = texts(item.value());
        }
    }
}

class GraphReader {
public:
    explicit GraphReader(const Json& entries) : entries_(entries) {
        if (!entries.is_array() || entries.empty()) throw Error("it has no nodes");
        for (const auto& entry : entries) slots_.try_emplace(hash_of(entry), Slot{&entry});
    }

    std::vector<NodePtr> nodes() {
        std::vector<NodePtr> nodes;
        for (const auto& entry : entries_) {
            build(slot(entry), 0);
            nodes.push_back(slot(entry).node);
        }
        return nodes;
    }

    std::vector<NodePtr> roots() {
        nodes();
        slot(entries_[0]).used = false;
        std::vector<NodePtr> roots;
        for (const auto& entry : entries_) {
            if (auto& found = slot(entry); !std::exchange(found.used, true)) {
                roots.push_back(found.node);
            }
        }
        return roots;
    }

private:
    struct Slot {
        const Json* entry;
        NodePtr node;
        int height = 0;
        bool started = false;
        bool used = false;  // by another node
    };

    static const std::string& hash_of(const Json& entry) {
        return entry.at("hash").get_ref<const std::string&>();
    }

    Slot& slot(const Json& reference) {
        const auto found = slots_.find(hash_of(reference));
        if (found == slots_.end()) throw Error("no node has the hash " + hash_of(reference));
        return found->second;
    }

    void build(Slot& into, int depth) {
        if (into.node) return;
        auto node = read_attributes(*into.entry);
        if (std::exchange(into.started, true)) throw Error(node.name + " depends on itself");
        for (const auto& edge : optional(*into.entry, "dependencies")) {
            auto& child = slot(edge);
            if (depth < max_chain) build(child, depth + 1);
            into.height = std::max(into.height, child.height + 1);
            if (depth + into.height > max_chain)
                throw Error("dependencies nest more than 1000 deep");
            child.used = true;

            const auto& parameters = edge.at("parameters");
            DepTypes types = 0;
            for (const auto& name : texts(parameters.at("deptypes"))) types |= parse_deptypes(name);
            node.dependencies.push_back(
                {child.node, types, texts(optional(parameters, "virtuals"))});
            for (const auto& name : node.dependencies.back().virtuals) vet_name(name);
        }
        // A spliced node lists the one that it was built as, which is no root.
        if (const auto& built = optional(*into.entry, "build_spec"); !built.is_null()) {
            slot(built).used = true;
        }
        into.node = seal(std::move(node));
    }

    const Json& entries_;
    std::unordered_map<std::string_view, Slot> slots_;
};

}  // namespace

std::string reason(const std::exception& json_error) {
    const std::string_view text = json_error.what();
    return std::string(text.substr(text.find(' ') + 1));
}

Node read_attributes(const Json& entry) {
    if (optional(entry, "concrete") == false) throw Error("it is not concrete");
    Node node;
    node.name = entry.at("name");
    node.hash = entry.at("hash");
    node.repo = text_or_empty(optional(entry, "namespace"));
    node.version = Version::parse(entry.at("version").get<std::string>());
    node.package_hash = text_or_empty(optional(entry, "package_hash"));
    node.patches = texts(optional(entry, "patches"));
    read_parameters(optional(entry, "parameters"), node);

    const auto& arch = entry.at("arch");
    const auto& target = arch.at("target");
    node.arch = {arch.at("platform").get<std::string>(), arch.at("platform_os").get<std::string>(),
                 (target.is_object() ? target.at("name") : target).get<std::string>()};

    if (const auto& external = optional(entry, "external"); !external.is_null()) {
        const auto& extra = optional(external, "extra_attributes");
        node.external = {text_or_empty(optional(external, "path")),
                         texts(optional(external, "module")), extra.empty() ? "" : extra.dump()};
        if (!extra.empty() && !extra.is_object()) throw Error("its extra_attributes have no keys");
    }
    vet(node);
    return node;
}

// The library parses any depth but prints by recursion, and takes up to 80 bytes for a value of 3.
// Counting first is much quicker than its callback for each value.
Json parse_json(std::string_view text) {
    int depth = 0;
    int commas = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '"') {
            in_string = !in_string;
        } else if (in_string) {
            if (c == '\\') ++i;
        } else if (c == ',') {
            if (++commas == max_values) throw Error("it has more than 50 million values");
        } else if (c == ']' || c == '}') {
            --depth;
        } else if ((c == '[' || c == '{') && ++depth > max_nesting) {
            throw Error("brackets nest more than 64 deep");
        }
    }
    return Json::parse(text);
}

std::vector<NodePtr> nodes_from_json(const Json& entries) {
    return GraphReader(entries).nodes();
}

std::vector<NodePtr> roots_from_json(std::string_view text, const std::string& source) {
    const auto failure = [&](const std::string& why, const std::string& hint) {
        return Error(Origin{source}, "cannot read this spec: " + why, hint);
    };
    try {
        const auto document = parse_json(text);
        const auto& spec = document.at("spec");
        const int version = spec.is_array() ? 1 : spec.at("_meta").at("version").get<int>();
        if (version != format_version) {
            throw Error("its format is version " + std::to_string(version) + ", and weft reads 5",
                        version > format_version ? "use a newer weft" : "solve the spec again");
        }
        return GraphReader(spec.at("nodes")).roots();
    } catch (const Json::exception& error) {
        throw failure(reason(error), "");
    } catch (const Error& error) {
        throw failure(error.what(), error.hint());
    }
}

NodePtr from_json(std::string_view text, const std::string& source) {
    return roots_from_json(text, source).front();
}

std::string canonical_object(const std::string& text) {
    if (text.empty()) return text;
    try {
        const auto object = parse_json(text);
        return object.empty() ? "" : object.dump();
    } catch (const Json::exception& error) {
        throw Error("an external's extra_attributes are not JSON: " + reason(error));
    }
}

}  // namespace weft::spec
