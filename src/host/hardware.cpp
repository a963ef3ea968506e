#include "host/hardware.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace weft::host {
namespace {

// Empty where there is none. A driver may also refuse the read, as for a GPU outside our cgroup.
std::string attribute(const fs::path& file) {
    try {
        return std::string(trim(read_file_if_exists(file).value_or("")));
    } catch (const Error&) {
        return {};
    }
}

unsigned to_number(std::string_view text, int base) {
    if (text.starts_with("0x")) text.remove_prefix(2);
    unsigned number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number, base);
    return number;
}

std::vector<fs::path> members_of(const fs::path& folder) {
    std::error_code absent;
    std::vector<fs::path> members(fs::directory_iterator(folder, absent), {});
    std::ranges::sort(members);
    return members;
}

std::string driver_of(const fs::path& device) {
    std::error_code absent;
    return fs::read_symlink(device / "device/driver", absent).filename();
}

// EFA and Omni-Path are RDMA devices too, and only their drivers tell them apart.
std::string kind_of_port(const fs::path& device, const fs::path& port, std::string_view driver) {
    if (driver == "efa") return "efa";
    if (driver == "hfi1") return "omni-path";
    if (attribute(device / "node_type").ends_with("RNIC")) return "iwarp";
    const std::string layer = attribute(port / "link_layer");
    if (layer == "Ethernet") return "roce";
    return layer == "InfiniBand" ? "infiniband" : "";
}

std::vector<Adapter> find_adapters(const fs::path& sysfs) {
    std::vector<Adapter> adapters;
    for (const fs::path& device : members_of(sysfs / "class/infiniband")) {
        const std::string driver = driver_of(device);
        for (const fs::path& port : members_of(device / "ports")) {
            const Adapter found{device.filename(), kind_of_port(device, port, driver), driver,
                                attribute(port / "state").ends_with(" ACTIVE")};
            if (found.kind.empty()) continue;
            if (adapters.empty() || adapters.back().name != found.name ||
                adapters.back().kind != found.kind) {
                adapters.push_back(found);
            }
            adapters.back().active = adapters.back().active || found.active;
        }
    }
    for (const fs::path& device : members_of(sysfs / "class/cxi"))
        adapters.push_back({device.filename(), "slingshot", driver_of(device)});
    return adapters;
}

// NVIDIA gives each chip a block of PCI device ids, and sysfs has no compute capability.
std::string cuda_architecture(unsigned device) {
    struct Block {
        unsigned first, last;
        const char* architecture;
    };
    constexpr std::array<Block, 12> blocks{{{0x15f0, 0x15ff, "60"},
                                            {0x1b00, 0x1d7f, "61"},
                                            {0x1d80, 0x1dff, "70"},
                                            {0x1e00, 0x1fff, "75"},
                                            {0x2080, 0x20ff, "80"},
                                            {0x2180, 0x21ff, "75"},
                                            {0x2200, 0x227f, "86"},
                                            {0x2300, 0x237f, "90"},
                                            {0x2400, 0x25ff, "86"},
                                            {0x2680, 0x28ff, "89"},
                                            {0x2900, 0x29ff, "100"},
                                            {0x2b80, 0x2dff, "120"}}};
    for (const Block& block : blocks) {
        if (block.first <= device && device <= block.last) return block.architecture;
    }
    return {};
}

std::vector<Gpu> find_gpus(const fs::path& sysfs) {
    constexpr unsigned nvidia = 0x10de;
    std::vector<Gpu> gpus;
    for (const fs::path& device : members_of(sysfs / "bus/pci/devices")) {
        // Class 03 is for displays and 3D controllers; NVIDIA also makes switches and sound.
        if (to_number(attribute(device / "vendor"), 16) != nvidia ||
            !attribute(device / "class").starts_with("0x03")) {
            continue;
        }
        gpus.push_back({"nvidia", cuda_architecture(to_number(attribute(device / "device"), 16))});
    }
    for (const fs::path& node : members_of(sysfs / "class/kfd/kfd/topology/nodes")) {
        const std::string properties = attribute(node / "properties");
        const auto property = [&](std::string_view name) {
            for (const std::string_view line : split_lines(properties)) {
                const auto pair = split_once(line, ' ');
                if (pair && pair->first == name) return to_number(pair->second, 10);
            }
            return 0U;
        };
        if (property("simd_count") == 0) continue;                // a CPU
        const unsigned version = property("gfx_target_version");  // 90010 is gfx90a
        gpus.push_back({"amd", version == 0 ? ""
                                            : fmt::format("gfx{}{:x}{:x}", version / 10000,
                                                          version / 100 % 100, version % 100)});
    }
    return gpus;
}

// Slurm comes first, since it can install imitations of the others' commands.
std::string find_scheduler() {
    if (which("sbatch")) return "slurm";
    if (which("bsub")) return "lsf";
    if (which("qconf")) return "sge";
    return which("qsub") ? "pbs" : "";
}

}  // namespace

Hardware Hardware::detect() {
    const fs::path sysfs = get_env("WEFT_SYSFS").value_or("/sys");
    Hardware hardware{find_adapters(sysfs), find_gpus(sysfs), {}, find_scheduler()};
    for (const char* module : {"gdrdrv", "knem", "xpmem"}) {
        std::error_code absent;
        if (fs::exists(sysfs / "module" / module, absent)) hardware.modules.emplace_back(module);
    }
    return hardware;
}

}  // namespace weft::host
