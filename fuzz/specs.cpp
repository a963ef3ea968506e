// The input is up to two specs, a line each.
#include "base/text.hpp"
#include "harness.hpp"
#include "spec/spec.hpp"

namespace weft::fuzz {

void specs(std::string_view input) {
    using spec::Spec;
    const auto halves = split_once(input, '\n').value_or(std::pair{input, ""});
    const auto one = accepted([&] { return Spec::parse(halves.first); });
    if (!one) {
        const auto words = split(input, '\n');
        accepted([&] { return Spec::parse_arguments({words.begin(), words.end()}); });
        return;
    }
    const std::string text = one->str();
    // In Spack's grammar a backslash before a quote has no one meaning.
    if (text.find('\\') != std::string::npos) return;
    const auto again = accepted([&] { return Spec::parse(text); });
    require(again && *again == *one, "a printed spec reads back");
    require(again->str() == text, "printing is canonical");

    const auto other = accepted([&] { return Spec::parse(halves.second); });
    if (!other) return;
    require(one->intersects(*other) == other->intersects(*one), "intersecting is mutual");
    Spec both = *one;
    accepted([&] { return both.satisfies(*other) || both.constrain(*other); });
}

}  // namespace weft::fuzz
