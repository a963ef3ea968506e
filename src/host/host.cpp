#include "host/host.hpp"

#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/file.hpp"
#include "base/text.hpp"
#include "spec/target.hpp"

namespace weft::host {
namespace {

using spec::Target;

// The value of `key` among lines of "key<separator>value".
std::string_view field(std::string_view text, std::string_view key, char separator) {
    for (const auto line : split_lines(text)) {
        const auto pair = split_once(line, separator);
        if (pair && trim(pair->first) == key) return trim(pair->second);
    }
    return {};
}

std::string_view unquoted(std::string_view text) {
    const bool quoted = text.size() >= 2 && (text[0] == '"' || text[0] == '\'');
    return quoted ? text.substr(1, text.size() - 2) : text;
}

struct Cpu {
    std::string_view vendor;
    std::vector<std::string_view> features;  // sorted
    std::string_view part;                   // on ARM
    std::string_view core;                   // on RISC-V
    int generation = 0;                      // on POWER

    Cpu(std::string_view machine, std::string_view info) {
        const auto get = [&](std::string_view key) { return field(info, key, ':'); };
        if (machine == "x86_64") {
            vendor = get("vendor_id");
            features = split_words(get("flags"));
        } else if (machine == "aarch64") {
            vendor = spec::arm_vendor(get("CPU implementer"));
            features = split_words(get("Features"));
            part = get("CPU part");
        } else if (machine == "riscv64") {
            const auto uarch = get("uarch");
            const bool x60 = uarch == "spacemit,x60" || get("model name") == "Spacemit(R) X60";
            core = x60 ? "x60" : uarch == "sifive,u74-mc" ? "u74mc" : uarch;
        } else if (const auto name = get("cpu"); name.find("POWER") != std::string_view::npos) {
            std::from_chars(name.data() + name.find("POWER") + 5, name.data() + name.size(),
                            generation);
        }
        // Linux lists SSE3 under its code name.
        if (std::ranges::find(features, "ssse3") != features.end()) features.emplace_back("sse3");
        std::ranges::sort(features);
    }

    [[nodiscard]] bool runs(const Target& target) const {
        const auto& family = target.family();
        if (&target == &family) return true;
        if (family.name.starts_with("ppc64")) return target.generation <= generation;
        if (family.name == "riscv64") return target.name == core;
        // The versions of the ARM architecture cannot be told from the features.
        const bool generic = target.vendor == "generic" && family.name != "aarch64";
        return (generic || (target.vendor == vendor && vendor != "generic")) &&
               std::ranges::includes(features, split_words(target.features));
    }
};

// Of equals, the first in the table wins.
const Target* most_specific(const std::vector<const Target*>& targets) {
    const auto rank = [](const Target* target) {
        return std::pair(target->ancestors().size(), std::ranges::count(target->features, ' '));
    };
    return targets.empty() ? nullptr : *std::ranges::max_element(targets, {}, rank);
}

// The kernel makes up the file as it is read, one processor at a time, and a node may have
// hundreds.
std::string first_processor() {
    const Fd file(::open("/proc/cpuinfo", O_RDONLY | O_CLOEXEC));
    std::string text;
    std::array<char, 512> buffer{};
    while (file && text.find("\n\n") == std::string::npos) {
        const auto count = ::read(file.get(), buffer.data(), buffer.size());
        if (count <= 0) break;
        text.append(buffer.data(), static_cast<std::size_t>(count));
    }
    return text;
}

}  // namespace

std::string os_name(std::string_view os_release) {
    auto id = to_lower(unquoted(field(os_release, "ID", '=')));
    const auto version = unquoted(field(os_release, "VERSION_ID", '='));
    if (id == "opensuse-tumbleweed") {  // it rolls, so its libc dates it
        std::array<char, 64> libc{};    // "glibc 2.40"
        ::confstr(_CS_GNU_LIBC_VERSION, libc.data(), libc.size());
        return "opensusetumbleweed" + replace_all(libc.data(), "glibc ", "");
    }
    if (id == "ol") id = "oracle";
    if (id == "opensuse-leap") id = "opensuse";
    if (id.empty()) id = "unknown";

    // Minor releases are compatible, but Ubuntu's second number is a month.
    auto end = version.find('.');
    if (id.find("ubuntu") != std::string::npos && end != std::string_view::npos) {
        end = version.find('.', end + 1);
    }
    auto name = id + std::string(version.substr(0, end));
    std::ranges::replace_if(
        name, [](char c) { return c == '-' || c == ' '; }, '_');
    return name;
}

std::string target_name(std::string_view machine, std::string_view cpuinfo) {
    const auto* family = spec::find_target(machine);
    if (family == nullptr || !family->parents.empty()) return std::string(machine);

    const Cpu cpu(machine, cpuinfo.substr(0, cpuinfo.find("\n\n")));
    std::vector<const Target*> usable;
    for (const auto& target : spec::all_targets()) {
        if (target.runs(*family) && cpu.runs(target)) usable.push_back(&target);
    }
    auto generic = usable;
    std::erase_if(generic, [](const Target* target) { return target->vendor != "generic"; });
    const auto* floor = most_specific(generic);

    const auto is_this_part = [&](const Target* target) { return target->cpu_part == cpu.part; };
    if (!cpu.part.empty() && std::ranges::any_of(usable, is_this_part)) {
        std::erase_if(usable, [&](const Target* target) { return !is_this_part(target); });
    }
    // A virtual machine that hides one feature must not drop below the generic level that it has.
    std::erase_if(usable, [&](const Target* target) { return !target->runs(*floor); });
    return std::string((usable.empty() ? floor : most_specific(usable))->name);
}

Host Host::detect() {
    utsname system{};
    ::uname(&system);
    auto release = read_file_if_exists("/etc/os-release");
    if (!release) release = read_file_if_exists("/usr/lib/os-release");
    return {"linux", os_name(release.value_or("")), target_name(system.machine, first_processor())};
}

}  // namespace weft::host
