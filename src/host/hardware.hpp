// What a machine can move data with, read from sysfs alone: no vendor's tool need be installed.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace weft::host {

// Every word that stands below for a kind of adapter, a vendor, a module or a scheduler.
inline constexpr std::array hardware_kinds{"infiniband", "roce",   "iwarp", "efa",    "slingshot",
                                           "omni-path",  "nvidia", "amd",   "gdrdrv", "knem",
                                           "xpmem",      "slurm",  "lsf",   "sge",    "pbs"};

struct Adapter {
    std::string name;    // "mlx5_0"
    std::string kind;    // "infiniband", "roce", "iwarp", "efa", "slingshot" or "omni-path"
    std::string driver;  // "mlx5_core"; empty for one that software emulates
    bool active = true;  // a port is up, or it does not say
};

struct Gpu {
    std::string vendor;        // "nvidia" or "amd"
    std::string architecture;  // "90", "gfx90a"; empty if it is not known
};

struct Hardware {
    std::vector<Adapter> adapters;
    std::vector<Gpu> gpus;
    std::vector<std::string> modules;  // those of the kernel's that copy between processes or GPUs
    std::string scheduler;             // "slurm", "lsf", "sge", "pbs" or empty

    // From /sys, or $WEFT_SYSFS; the scheduler by its programs on PATH.
    static Hardware detect();
};

}  // namespace weft::host
