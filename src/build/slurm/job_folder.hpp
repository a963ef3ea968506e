// All that a job and the wefts that follow it say to each other, in a folder of the shared store:
//
//   ROOT/.weft/jobs-UID/JOB-NAME/
//     order.json     what to build, and how; its format version is the whole folder's
//     specs.json     the concrete graphs
//     journal        a JSON line for each thing that happens
//     NAME-HASH.log  a copy of each build's log, since its stage may be on the node's own disk
//     output.txt     what Slurm and weft print
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "build/executor.hpp"
#include "build/worker.hpp"

namespace weft::build::slurm {

constexpr const char* memory_advice =
    "ask for more with --mem under config:slurm:options, or for fewer config:slurm:cores";

// What the command line said. Settings are not here: a job reads them itself, on its own node.
struct Order {
    struct Item {
        std::string hash;
        bool is_explicit = false;
        bool replaces = false;
        bool is_tested = false;
        Stop stop;
    };

    std::vector<Item> items;
    std::filesystem::path store;
    std::filesystem::path mirror;  // of the sources that no cache keeps
    int jobs = 1;
    bool dirty = false;
    bool sandbox = false;
    bool keep_stage = false;
    bool keep_prefix = false;
    bool restage = true;
    bool require_checksum = true;
    bool allow_missing = false;
};

struct Entry {
    std::string hash;  // empty in the last entry, which says that the job is ending
    News news;         // `done` with its verdict
};

struct JobFolder {
    std::filesystem::path path;

    void write(const Order& order, const std::vector<spec::NodePtr>& nodes) const;
    // Nothing if it is missing or damaged. Throws an Error for a newer format.
    [[nodiscard]] std::optional<Order> read_order() const;
    [[nodiscard]] std::vector<spec::NodePtr> read_nodes(const Order& order) const;

    [[nodiscard]] std::filesystem::path journal() const { return path / "journal"; }
    [[nodiscard]] std::filesystem::path output() const { return path / "output.txt"; }
    [[nodiscard]] std::filesystem::path log(const spec::Node& node) const;
};

[[nodiscard]] std::string journal_line(const Entry& entry);
[[nodiscard]] std::vector<Entry> entries_in(std::string_view lines);  // but for damaged ones

}  // namespace weft::build::slurm
