#include "cli/output/specs.hpp"

#include <fmt/core.h>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cache/catalog.hpp"
#include "cli/context/context.hpp"
#include "spec/format.hpp"
#include "spec/json.hpp"
#include "store/store.hpp"

namespace weft::cli {

std::string status_mark(const spec::Node& node, Context& context, const Terminal& terminal) {
    if (node.external) return terminal.paint(Style::green, "[e]") + "  ";
    if (context.store().has(node)) return terminal.paint(Style::green, "[+]") + "  ";
    if (context.catalog().lists(node)) return terminal.paint(Style::green, "[b]") + "  ";
    return terminal.paint(Style::dim, " - ") + "  ";
}

SpecOutput::SpecOutput(Arguments& args) {
    args.flag("-j,--json", json_, "print spec.json");
    args.option("--format", "FORMAT", format_, "print each root with a format string");
    args.exclusive({"--json", "--format"});
    args.flag(
        "-l,--long", [this] { hash_length_ = 7; }, "show short hashes");
    args.flag(
        "-L,--very-long", [this] { hash_length_ = 32; }, "show whole hashes");
    args.flag("-N,--namespaces", namespaces_, "show each package's repository");
    args.flag("-t,--types", types_, "show dependency types");
    args.flag(
        "-I,--install-status", [this] { status_ = true; }, "mark what is installed (default)");
    args.flag(
        "--no-install-status", [this] { status_ = false; }, "leave those marks out");
    args.choice("-c,--cover", {"nodes", "edges", "paths"}, cover_, "what to show only once");
}

void SpecOutput::print(const std::vector<spec::NodePtr>& roots, Context& context) const {
    const Terminal terminal = Terminal::of(1);
    const store::Store& store = context.store();
    const auto prefix = [&](const spec::Node& node) { return store.prefix(node).string(); };
    if (json_ || !format_.empty()) {
        for (const spec::NodePtr& root : roots) {
            fmt::print("{}\n", json_ ? spec::to_json(root)
                                     : spec::format(*root, format_, {.prefix = prefix}));
        }
        return;
    }

    using Cover = spec::TreeOptions::Cover;
    const std::string pattern =
        replace_all(spec::display_format, "{name}", namespaces_ ? "{fullname}" : "{name}");
    spec::TreeOptions options{.pattern = pattern,
                              .format = {.color = terminal.colour},
                              .hash_length = hash_length_,
                              .types = types_};
    if (cover_ != "nodes") options.cover = cover_ == "edges" ? Cover::edges : Cover::paths;
    if (status_)
        options.status = [&](const spec::Node& node) {
            return status_mark(node, context, terminal);
        };
    fmt::print("{}", spec::tree(roots, options));
}

}  // namespace weft::cli
