// How to send data through one transport of a library: doctor/runs/NAME.yaml, and the sites' files.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "doctor/pattern.hpp"
#include "spec/spec.hpp"

namespace weft::runs {

// One way to do a step. Its words are split before their variables are filled in.
struct Way {
    config::Value words;
    std::vector<std::string> needs;
};

// What the output says of one layer of the transport.
struct Witness {
    spec::Spec when;
    std::vector<doctor::Pattern> find;  // each searches what the one before it found
    std::optional<doctor::Pattern> ignore;
    std::optional<doctor::Pattern> expect;
};

using Settings = std::vector<config::Value>;  // named values; a null one unsets

struct Trial {
    std::string name;
    spec::Spec when;
    std::vector<std::string> needs;    // capabilities: "tcp", or "ucx.tcp" of a library below
    std::vector<std::string> assumes;  // the same, but only a known lack stops it
    std::vector<std::string> files;    // in the prefix
    std::string skip;                  // why there is no test
    bool network = false;              // it reaches other nodes
    std::string pkg_config;            // whose flags are $flags
    std::vector<Way> compile;
    std::vector<Way> start;
    std::vector<Way> slurm;  // in place of `start`, inside an allocation
    Settings environment;
    Settings one_host;  // besides, unless it crosses nodes
    std::chrono::seconds limit{30};
    std::vector<Witness> through;
    std::optional<doctor::Pattern> never;  // a line that fails the run
    std::optional<doctor::Pattern> noise;  // lines that are of no help when it has failed
};

// Later folders are merged over earlier ones, as settings are. Throws an Error with the place.
std::vector<Trial> trials_of(const std::string& library,
                             const std::vector<std::filesystem::path>& folders);

}  // namespace weft::runs
