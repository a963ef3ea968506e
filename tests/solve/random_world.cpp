// Random repositories, small enough to enumerate and tangled enough to make a solver think.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/text.hpp"
#include "solve/world.hpp"

namespace weft::solve {
namespace {

using fmt::format;

// Chances are in percent.
struct Shape {
    std::size_t fewest_packages = 3;
    std::size_t more_packages = 5;
    long most_combinations = 1500;  // of versions and variants, at which packages stop growing
    std::size_t detour = 40;
    std::size_t sticky = 8;
    std::size_t allow_deprecated = 70;
    std::size_t fussy = 0;  // added to each chance that the request asks for something
};

struct Sketch {
    std::string name;
    std::size_t versions = 1;
    std::vector<std::vector<std::string>> variants;  // for each, the ways to ask for it
    std::vector<std::string> dependencies;
};

class Generator {
public:
    Generator(std::uint64_t seed, Shape shape) : shape_(shape), random_(seed) {}

    World run() {
        sketches_.resize(shape_.fewest_packages + below(shape_.more_packages));
        for (std::size_t i = 0; i < sketches_.size(); ++i) sketches_[i].name = format("p{}", i);
        if (chance(shape_.detour)) plant_detour();
        while (combinations_ * 7 < shape_.most_combinations && chance(92)) grow(pick(sketches_));
        for (const Sketch& sketch : sketches_) add_versions(sketch);
        while (virtuals_.size() < 2 && chance(45)) add_virtual();
        for (std::size_t i = 1; i < sketches_.size(); ++i)
            depend(sketches_[below(i)], sketches_[i]);
        for (std::size_t n = below(7); n > 0; --n) add_directive();
        add_settings();
        for (std::size_t n = chance(45) ? 1 + below(4) : 0; n > 0; --n) {
            world_.installs.push_back(asking(pick(sketches_), 70));
        }
        add_request();
        world_.fresh = chance(10);
        world_.allow_deprecated = chance(shape_.allow_deprecated);
        return std::move(world_);
    }

private:
    // The engine's output is standard, and a distribution's is not.
    std::size_t below(std::size_t limit) { return random_() % limit; }
    bool chance(std::size_t percent) { return below(100) < percent; }
    template <class List>
    auto pick(List& list) -> decltype(list[0]) {
        return list[below(list.size())];
    }
    std::string one_of(std::vector<std::string> texts) { return pick(texts); }

    void write(const Sketch& sketch, std::string line) {
        world_.recipes[sketch.name].push_back(std::move(line));
    }

    std::string range(std::size_t versions) {
        const std::size_t bound = 1 + below(versions);
        if (chance(35)) return format("@{}", bound);
        const bool is_upper = bound == 1 || (bound < versions && chance(50));
        return is_upper ? format("@:{}", bound) : format("@{}:", bound);
    }

    // Of the package's own attributes, and without its name.
    std::string constraint(const Sketch& sketch) {
        if (sketch.variants.empty() || (sketch.versions > 1 && chance(35))) {
            return range(sketch.versions);
        }
        const std::string versions = chance(15) ? range(sketch.versions) : "";
        return std::string(trim(versions + pick(pick(sketch.variants))));
    }

    std::string asking(const Sketch& sketch, std::size_t percent) {
        if (!chance(percent)) return sketch.name;
        const std::string wanted = constraint(sketch);
        return sketch.name + (std::isalpha(wanted.front()) != 0 ? " " : "") + wanted;
    }

    std::string condition(const Sketch& sketch) {
        if (chance(75)) return constraint(sketch);
        if (!virtuals_.empty() && chance(20)) return "^" + pick(virtuals_);
        if (sketch.dependencies.empty() || chance(20)) return "^" + asking(pick(sketches_), 50);
        return "^" + asking(*named(pick(sketch.dependencies)), 70);
    }

    std::string when(const Sketch& sketch, std::size_t percent) {
        return chance(percent) ? format(R"(, when="{}")", condition(sketch)) : "";
    }

    Sketch* named(const std::string& name) {
        return &*std::ranges::find(sketches_, name, &Sketch::name);
    }

    void grow(Sketch& sketch) {
        if (sketch.versions < 3 && chance(45)) {
            ++sketch.versions;
            combinations_ += combinations_ / static_cast<long>(sketch.versions - 1);
        } else if (sketch.variants.size() < 2) {
            add_variant(sketch);
        }
    }

    void add_variant(Sketch& sketch) {
        const std::string name = format("x{}", sketch.variants.size());
        const auto own_when = [&] { return format(R"(, when="{}")", constraint(sketch)); };
        const bool has_values = chance(40);
        const bool is_multi = has_values && chance(40);
        const auto define = [&](const std::string& values, const std::string& tail) {
            const std::string initial = is_multi     ? one_of({R"("a")", R"("b")", R"("a,b")"})
                                        : has_values ? one_of({R"("a")", R"("b")"})
                                                     : one_of({"True", "False"});
            write(sketch, format(R"(variant("{}", default={}{}{}{}{}))", name, initial, values,
                                 is_multi ? ", multi=True" : "",
                                 chance(shape_.sticky) ? ", sticky=True" : "", tail));
        };
        const std::string last =
            chance(30) ? format(R"(conditional("c"{}))", own_when()) : R"("c")";
        const std::string values = has_values ? format(R"(, values=("a", "b", {}))", last) : "";
        const bool is_conditional = chance(25);
        define(values, is_conditional ? own_when() : "");
        if (!is_conditional && chance(10)) define(values, own_when());

        if (chance(25)) {  // likely to rule out a default, and seldom more
            const std::string value =
                has_values ? name + one_of({"=a", "=b"}) : one_of({"+", "~"}) + name;
            write(sketch, format(R"(conflicts("{}"{}))", value, when(sketch, 50)));
        }

        combinations_ *= is_multi ? 7 : has_values ? 3 : 2;
        std::vector<std::string> ways{"+" + name, "~" + name};
        if (has_values) ways = {" " + name + "=a", " " + name + "=b", " " + name + "=c"};
        if (is_multi) ways.push_back(" " + name + "=b,c");
        sketch.variants.push_back(std::move(ways));
    }

    void add_versions(const Sketch& sketch) {
        for (std::size_t version = sketch.versions; version > 0; --version) {
            const bool is_marked = sketch.versions > 1 && chance(22);
            write(sketch,
                  format(R"(version("{}"{}))", version,
                         is_marked ? one_of({", preferred=True", ", deprecated=True"}) : ""));
        }
    }

    // One package cannot have its default, which costs. The old version of another leads, through a
    // chain that nothing else needs, to a demand for the other value, which makes it free.
    void plant_detour() {
        const std::size_t gate = below(sketches_.size() - 1) + 1;
        const std::size_t target = below(sketches_.size() - 1) + 1;
        sketches_[gate].versions = 2;
        sketches_[target].variants.push_back({"+odd", "~odd"});
        combinations_ *= 4;
        write(sketches_[target], R"(variant("odd", default=False))");
        write(sketches_[target],
              one_of({R"(conflicts("~odd"))", R"(conflicts("~odd", when="@1"))"}));
        write(sketches_[0], format(R"(depends_on("p{}"))", gate));
        write(sketches_[0], format(R"(depends_on("p{}"))", target));
        write(sketches_[gate], R"(depends_on("link0", when="@1"))");
        const std::size_t length = 1 + below(4);
        for (std::size_t i = 0; i < length; ++i) {
            const Sketch link{format("link{}", i)};
            const std::string next =
                i + 1 < length ? format("link{}", i + 1) : format("p{}+odd", target);
            write(link, R"(version("1"))");
            if (chance(25)) {
                write(link, format(R"(variant("on", default={}))", one_of({"True", "False"})));
                write(link, format(R"(depends_on("{}", when="+on"))", next));
            } else {
                write(link, format(R"(depends_on("{}"))", next));
            }
        }
    }

    void add_virtual() {
        const std::string& name = virtuals_.emplace_back(format("api{}", virtuals_.size()));
        for (std::size_t n = 2 + below(2); n > 0; --n) {
            const Sketch& provider = sketches_[chance(5) ? 0 : 1 + below(sketches_.size() - 1)];
            providers_[name].push_back(provider.name);
            write(provider,
                  format(R"(provides("{}{}"{}))", name, chance(40) ? range(3) : "",
                         chance(35) ? format(R"(, when="{}")", constraint(provider)) : ""));
        }
        for (std::size_t n = 1 + below(2); n > 0; --n) {
            const Sketch& user = sketches_[chance(75) ? 0 : below(sketches_.size())];
            write(user, format(R"(depends_on("{}{}"{}{}))", name, chance(30) ? range(3) : "",
                               when(user, 45), type()));
        }
    }

    std::string type() {
        return chance(75) ? "" : one_of({R"(, type="build")", R"(, type="run")"});
    }

    void depend(Sketch& parent, const Sketch& child) {
        const std::string tail = when(parent, 50);
        const std::string wanted = asking(child, tail.empty() ? 20 : 55);
        write(parent, format(R"(depends_on("{}"{}{}))", wanted, tail, type()));
        parent.dependencies.push_back(child.name);
    }

    void add_directive() {
        const std::size_t first = below(sketches_.size() - 1);
        Sketch& upper = sketches_[first];
        Sketch& lower = sketches_[first + 1 + below(sketches_.size() - first - 1)];
        Sketch& any = pick(sketches_);
        if (chance(45)) return depend(upper, lower);
        if (chance(15)) {  // may close a cycle
            return write(lower,
                         format(R"(depends_on("{}"{}))", asking(upper, 40), when(lower, 100)));
        }
        if (any.versions == 1 && any.variants.empty()) return;
        if (chance(55)) {
            return write(any, format(R"(conflicts("{}"{}))", constraint(any), when(any, 60)));
        }
        write(any, format(R"(requires("{}"{}{}{}))", condition(any),
                          chance(85) ? format(R"(, "{}")", constraint(any)) : "",
                          chance(50) ? R"(, policy="any_of")" : "", when(any, 50)));
    }

    void add_settings() {
        std::vector<std::string> rankings;
        for (const auto& [name, providers] : providers_) {
            if (chance(70)) {
                const std::string best = pick(providers);
                const std::string next = pick(providers);
                rankings.push_back(
                    format("{}: [{}{}]", name, best, next == best ? "" : ", " + next));
            }
            if (!chance(15)) continue;
            world_.settings.push_back(format(R"({}: {{{}: ["{}"]}})", name,
                                             one_of({"require", "prefer"}),
                                             asking(*named(pick(providers)), 30)));
        }
        if (!rankings.empty()) {
            world_.settings.push_back(format("all: {{providers: {{{}}}}}", join(rankings, ", ")));
        }
        for (const Sketch& sketch : sketches_) {
            if (!chance(30)) continue;
            world_.settings.push_back(format("{}: {{{}}}", sketch.name, setting(sketch)));
        }
    }

    std::string setting(const Sketch& sketch) {
        if (chance(35)) {
            const std::string variant =
                !sketch.variants.empty() && chance(50) ? pick(pick(sketch.variants)) : "";
            return format(R"(externals: [{{spec: "{}@{}{}", prefix: /opt}}], buildable: {})",
                          sketch.name, 1 + below(sketch.versions + 1), variant, chance(65));
        }
        if (!sketch.variants.empty() && chance(35)) {
            return format(R"(variants: "{}")", trim(pick(pick(sketch.variants))));
        }
        if (sketch.versions == 1 && sketch.variants.empty()) return "buildable: true";
        if (chance(25)) return format(R"(version: ["{}"])", 1 + below(sketch.versions));
        const std::string first = constraint(sketch);
        if (chance(55)) return format(R"({}: ["{}"])", chance(75) ? "prefer" : "conflict", first);
        return format(R"(require: [{{{}: ["{}", "{}"]}}])", one_of({"one_of", "any_of"}), first,
                      constraint(sketch));
    }

    void add_request() {
        const auto other = [&]() -> Sketch& { return sketches_[1 + below(sketches_.size() - 1)]; };
        world_.request = asking(sketches_[0], 25 + shape_.fussy);
        if (chance(18 + shape_.fussy)) world_.request += " ^" + asking(other(), 60 + shape_.fussy);
        if (!virtuals_.empty() && chance(8 + shape_.fussy))
            world_.request += " ^" + pick(virtuals_) + range(3);
        if (chance(10)) world_.request += " " + asking(other(), 30 + shape_.fussy);
        if (shape_.fussy > 0 && chance(2)) ask_for_unknown_version(other());
    }

    // No recipe has it. An external may, but then it lacks a variant.
    void ask_for_unknown_version(const Sketch& sketch) {
        world_.request = format("p0 ^{}@7", sketch.name);
        if (chance(50)) return;
        write(sketch, R"(variant("extra", default=False))");
        world_.settings = {
            format(R"({0}: {{externals: [{{spec: "{0}@7", prefix: /opt}}]}})", sketch.name)};
        world_.request += "+extra";
    }

    Shape shape_;
    std::mt19937_64 random_;
    World world_;
    std::vector<Sketch> sketches_;
    std::vector<std::string> virtuals_;
    std::map<std::string, std::vector<std::string>> providers_;
    long combinations_ = 1;
};

}  // namespace

World random_world(std::uint64_t seed) {
    return Generator(seed, {}).run();
}

World cramped_world(std::uint64_t seed) {
    constexpr Shape cramped{.fewest_packages = 3,
                            .more_packages = 2,
                            .most_combinations = 150,
                            .detour = 0,
                            .sticky = 30,
                            .allow_deprecated = 30,
                            .fussy = 20};
    return Generator(seed, cramped).run();
}

}  // namespace weft::solve
