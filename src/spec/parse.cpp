// The grammar, by recursive descent:
//     spec      = node { ("^" | "%" | "%%") [ "[" {setting} "]" ] [virtuals "="] node }
//     node      = [name | "*"] { "@" versions | switch | setting | "/" hash }
//     switch    = ("+" | "~" | "-" | "++" | "~~" | "--") name

#include <algorithm>

#include "base/error.hpp"
#include "spec/canonical.hpp"
#include "spec/scanner.hpp"
#include "spec/spec.hpp"

namespace weft::spec {
namespace {

using namespace lexical;

// These describe one node, so `==` makes no sense for them.
constexpr auto local_names = std::to_array<std::string_view>(
    {"arch", "architecture", "branch", "commit", "dev_path", "namespace", "operating_system", "os",
     "patches", "platform", "ref", "tag", "target"});

void add_names(std::vector<std::string>& names, std::string_view list) {
    each_piece(list, ',', [&](std::string_view name) { names.emplace_back(name); });
    sort_unique(names);
}

bool spells(std::string_view text, std::string_view lower_case) {
    return std::ranges::equal(text, lower_case, [](char a, char b) { return (a | 0x20) == b; });
}

Variant boolean(std::string_view name, bool value, bool propagate) {
    Variant variant{std::string(name), {}, Variant::Kind::boolean, true, propagate};
    variant.values.emplace_back(value ? "true" : "false");
    return variant;
}

// A word that does not start with `-` is an argument of the flag before it: `-isystem /opt`.
void add_flags(Spec& spec, const Setting& setting) {
    std::vector<std::string> values;
    for (auto rest = trim(setting.value); !rest.empty();) {
        const auto piece = rest.substr(0, rest.find_first_of(" \t\n\r\f\v"));
        if (values.empty() || piece[0] == '-') {
            values.emplace_back(piece);
        } else {
            values.back().append(" ").append(piece);
        }
        rest = trim(rest.substr(piece.size()));
    }
    const auto group = join(values, " ");
    for (auto& value : values) {
        spec.flags.push_back(
            {std::string(setting.name), std::move(value), group, setting.propagate});
    }
}

// Two nodes of one package can serve a parent only in different roles.
bool can_coexist(DepTypes a, DepTypes b) {
    constexpr DepTypes at_run_time = dep::link | dep::run;
    return (a & b) == 0 && ((a & at_run_time) == 0 || (b & at_run_time) == 0);
}

class Parser {
public:
    explicit Parser(std::string_view text, int depth = 0) : in_(text), depth_(depth) {}

    Spec one() {
        Spec spec = next();
        if (in_.more()) {
            const bool another = is(in_.peek(), word) || in_.peek() == '/' || in_.peek() == '*';
            if (!another) unexpected();
            in_.fail(in_.position(), "expected one spec, but another starts here",
                     "put '^' before a dependency");
        }
        return spec;
    }

    std::vector<Spec> all() {
        std::vector<Spec> specs;
        while (in_.more()) {
            const auto start = in_.position();
            specs.push_back(next());
            if (in_.position() == start) unexpected();
        }
        return specs;
    }

private:
    [[noreturn]] void unexpected() const {
        in_.fail(in_.position(), "unexpected character in a spec");
    }

    // Runs `step`, and makes any Error from it point at `where`.
    template <typename Step>
    void blaming(std::size_t where, Step step) const {
        try {
            step();
        } catch (const Error& error) {
            in_.fail(where, error.what(), error.hint());
        }
    }

    Spec next() {
        Spec root;
        node(root);
        Spec* last = &root;  // `root.edges` grows only when this is about to change or is `root`
        for (std::size_t count = 1; in_.more() && (in_.peek() == '^' || in_.peek() == '%');
             ++count) {
            const auto start = in_.position();
            if (count > max_spec_edges) {
                in_.fail(start,
                         "a spec has at most " + std::to_string(max_spec_edges) + " dependencies");
            }
            Edge added = edge();
            if (added.direct) {
                attach(*last, std::move(added), start);
            } else {
                last = &attach(root, std::move(added), start);
            }
        }
        return root;
    }

    Spec& attach(Spec& parent, Edge added, std::size_t where) const {
        const auto& name = added.spec.name;
        const auto is_rival = [&](const Edge& old) {
            return !name.empty() && old.spec.name == name && same_condition(old, added);
        };
        for (auto& old : parent.edges) {
            if (!is_rival(old)) continue;
            if (old.types == added.types) {
                blaming(where, [&] { old.spec.constrain(added.spec); });
                old.virtuals.insert(old.virtuals.end(), added.virtuals.begin(),
                                    added.virtuals.end());
                sort_unique(old.virtuals);
                return old.spec;
            }
            if (!can_coexist(old.types, added.types)) {
                in_.fail(where, name + " is a dependency twice, with types that overlap");
            }
        }
        return parent.edges.emplace_back(std::move(added)).spec;
    }

    Edge edge() {
        Edge edge;
        if (!in_.accept('^')) {
            edge.direct = in_.accept('%');
            edge.propagate = in_.accept('%');
        }
        if (in_.accept('[')) edge_attributes(edge);
        in_.more();
        const auto start = in_.position();
        if (const auto virtuals = in_.assigned_virtuals(); !virtuals.empty()) {
            add_names(edge.virtuals, virtuals);
        }
        node(edge.spec);
        if (in_.position() == start) in_.fail(start, "a dependency must follow '^' or '%'");
        if (edge.direct) edge.spec.name = std::string(compiler_package(edge.spec.name));
        return edge;
    }

    void edge_attributes(Edge& edge) {
        const auto open = in_.position() - 1;
        while (in_.more()) {
            if (in_.accept(']')) return;
            const auto start = in_.position();
            const auto setting = in_.setting();
            const auto name = setting && !setting->propagate ? setting->name : "";
            if (name == "virtuals") {
                add_names(edge.virtuals, trim(setting->value));
                if (!std::ranges::all_of(edge.virtuals, is_name))
                    in_.fail(start, "virtuals= takes names, with commas between them");
            } else if (name == "deptypes") {
                blaming(start, [&] { edge.types = parse_deptypes(setting->value); });
            } else if (name == "when") {
                edge.when = condition(setting->value, start);
            } else {
                in_.fail(start, "expected deptypes=, virtuals=, when= or ']'");
            }
        }
        in_.fail(open, "this '[' is never closed");
    }

    [[nodiscard]] std::shared_ptr<const Spec> condition(std::string_view text,
                                                        std::size_t where) const {
        if (depth_ == max_when_depth) {
            in_.fail(where, "when= nests at most " + std::to_string(max_when_depth) + " deep");
        }
        Spec when = Parser(text, depth_ + 1).one();
        return when.empty() ? nullptr : std::make_shared<const Spec>(std::move(when));
    }

    void node(Spec& spec) {
        if (!in_.more()) return;
        if (!in_.accept('*')) name(spec);
        bool has_version = false;
        while (in_.more()) {
            const auto start = in_.position();
            const char c = in_.peek();
            if (in_.accept('@')) {
                if (has_version) in_.fail(start, "a package can have only one '@'");
                has_version = true;
                versions(spec);
            } else if (c == '+' || c == '~' || c == '-') {
                switch_variant(spec);
            } else if (c == '/' && spec.hash.empty()) {
                in_.accept('/');
                spec.hash = in_.run(word);
                if (spec.hash.empty()) in_.fail(start + 1, "a hash must follow '/'");
            } else if (const auto setting = in_.setting()) {
                apply(spec, *setting, start);
            } else {
                return;
            }
        }
    }

    void name(Spec& spec) {
        const auto full = in_.package_name();
        const auto last_dot = full.rfind('.');
        if (last_dot != std::string_view::npos) spec.repo = full.substr(0, last_dot);
        spec.name = full.substr(last_dot + 1);
    }

    void versions(Spec& spec) {
        const auto text = in_.versions();
        if (text.empty()) in_.fail(in_.position(), "a version must follow '@'");
        blaming(in_.position() - text.size(), [&] { spec.versions = VersionSet::parse(text); });
    }

    void switch_variant(Spec& spec) {
        const auto start = in_.position();
        const char sign = in_.peek();
        in_.accept(sign);
        const bool propagate = in_.accept(sign);
        in_.more();
        const auto name = in_.run(dotted);
        if (name.empty()) {
            in_.fail(in_.position(), std::string("a variant's name must follow '") + sign + "'");
        }
        if (is_flag_kind(name) || arch_field(spec.arch, name) != nullptr || name == "arch" ||
            name == "architecture" || name == "namespace") {
            in_.fail(start, "'" + std::string(name) + "' needs a value");
        }
        check_propagation(name, propagate, start);
        add(spec, boolean(name, sign == '+', propagate), start);
    }

    static std::string* arch_field(Arch& arch, std::string_view name) {
        if (name == "platform") return &arch.platform;
        if (name == "os" || name == "operating_system") return &arch.os;
        return name == "target" ? &arch.target : nullptr;
    }

    void check_propagation(std::string_view name, bool propagate, std::size_t where) const {
        if (propagate && std::ranges::find(local_names, name) != local_names.end()) {
            in_.fail(where, "'" + std::string(name) + "' cannot be propagated");
        }
    }

    void apply(Spec& spec, const Setting& setting, std::size_t where) const {
        const auto& [name, value, exact, propagate] = setting;
        check_propagation(name, propagate, where);
        if (auto* field = arch_field(spec.arch, name)) {
            set_once(*field, value, where);
        } else if (name == "arch" || name == "architecture") {
            set_arch(spec.arch, value, where);
        } else if (name == "namespace") {
            spec.repo = value;
        } else if (is_flag_kind(name)) {
            add_flags(spec, setting);
        } else if (spells(value, "true") || spells(value, "false")) {
            add(spec, boolean(name, spells(value, "true"), propagate), where);
        } else {
            Variant variant{std::string(name), {}, Variant::Kind::multi, false, propagate};
            if (value != "*") {
                variant.exact = exact;
                add_names(variant.values, value);
            }
            if (std::ranges::find(variant.values, "*") != variant.values.end()) {
                in_.fail(where, "'*' cannot be listed with other values");
            }
            if (variant.values.size() == 1 && variant.values[0] != value && value != "*")
                return apply(spec, {name, variant.values[0], exact, propagate},
                             where);  // true,true
            add(spec, std::move(variant), where);
        }
    }

    // "linux-debian12-zen3", or a target alone.
    void set_arch(Arch& arch, std::string_view text, std::size_t where) const {
        if (std::ranges::count(text, '-') != 2) return set_once(arch.target, text, where);
        const std::array fields{&arch.platform, &arch.os, &arch.target};
        const auto* field = fields.begin();
        each_piece(text, '-', [&](std::string_view part) { set_once(**field++, part, where); });
    }

    void set_once(std::string& field, std::string_view value, std::size_t where) const {
        if (value == "None") return;  // how Spack prints a part that is not set
        if (!field.empty()) in_.fail(where, "this part of the architecture is given twice");
        field = value;
    }

    void add(Spec& spec, Variant variant, std::size_t where) const {
        const auto place =
            std::ranges::lower_bound(spec.variants, variant.name, {}, &Variant::name);
        if (place != spec.variants.end() && place->name == variant.name) {
            in_.fail(where, "the variant '" + variant.name + "' is given twice");
        }
        spec.variants.insert(place, std::move(variant));
    }

    Scanner in_;
    int depth_;
};

// Puts back the quotes of `cflags="-g -O"`: all that follows a leading `name=` is its value.
std::string requote(std::string_view argument) {
    if (argument.empty() || !is(argument[0], word)) return std::string(argument);
    const auto name_end = skip(argument, 0, dotted);
    for (const std::string_view sign : {":==", ":=", "==", "="}) {
        if (!argument.substr(name_end).starts_with(sign)) continue;
        const auto value = name_end + sign.size();
        return std::string(argument.substr(0, value)) + quote(argument.substr(value));
    }
    return std::string(argument);
}

}  // namespace

Spec Spec::parse(std::string_view text) {
    return Parser(text).one();
}

std::vector<Spec> Spec::parse_all(std::string_view text) {
    return Parser(text).all();
}

std::vector<Spec> Spec::parse_arguments(const std::vector<std::string>& arguments) {
    std::vector<std::string> pieces;
    pieces.reserve(arguments.size());
    for (const auto& argument : arguments) pieces.push_back(requote(argument));
    return parse_all(join(pieces, " "));
}

}  // namespace weft::spec
