#include "doctor/copies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace weft::doctor {
namespace {

// "libevent_core" for libevent_core-2.1.so.7.
std::string_view family_of(std::string_view name) {
    name = name.substr(0, name.find(".so"));
    const auto dash = name.find_last_not_of("0123456789.");
    return dash != std::string_view::npos && name[dash] == '-' ? name.substr(0, dash) : name;
}

struct Member {
    const Surveyed* package;
    const Binary* binary;
};

struct Copy {
    const Load* load;
    Member wanted_by;
};

class CopyFinder {
public:
    CopyFinder(const Survey& survey, const LinkageRules& rules) : rules_(rules) {
        std::unordered_map<std::string_view, std::string_view> first_file;
        for (const Surveyed& package : survey) {
            for (const Binary& binary : package.binaries) {
                members_.try_emplace(binary.file.native(), Member{&package, &binary});
                for (const Load& load : binary.trace.loads) {
                    if (load.file.empty()) continue;
                    const std::string_view family = family_of(load.name);
                    const std::string_view file = load.file.native();
                    if (first_file.try_emplace(family, file).first->second != file)
                        suspects_.insert(family);
                }
            }
        }
    }

    void look_at(const Member& root) {
        if (suspects_.empty()) return;
        std::map<std::string_view, std::vector<Copy>> families;
        for (const Member& member : process_of(root)) {
            for (const Load& load : member.binary->trace.loads) {
                const std::string_view family = family_of(load.name);
                if (!load.file.empty() && suspects_.contains(family))
                    add({&load, member}, families[family]);
            }
        }
        for (const auto& [family, copies] : families) {
            for (std::size_t i = 1; i < copies.size(); ++i) report(root, copies[0], copies[i]);
        }
    }

    std::vector<Finding> findings() && { return std::move(findings_); }

private:
    // In the order of loading, as far as that is known.
    [[nodiscard]] std::vector<Member> process_of(const Member& root) const {
        std::vector<Member> process{root};
        std::unordered_set<const Binary*> seen{root.binary};
        std::unordered_set<const Surveyed*> opened;
        const auto join_in = [&](const Member& member) {
            if (seen.insert(member.binary).second) process.push_back(member);
        };
        // NOLINTNEXTLINE(modernize-loop-convert): it grows
        for (std::size_t i = 0; i < process.size(); ++i) {
            const Member member = process[i];
            for (const Load& load : member.binary->trace.loads) {
                const auto known = members_.find(load.file.native());
                if (known != members_.end()) join_in(known->second);
            }
            if (member.binary->kind == Binary::Kind::plugin ||
                !opened.insert(member.package).second)
                continue;
            for (const Binary& binary : member.package->binaries) {
                if (binary.kind == Binary::Kind::plugin) join_in({member.package, &binary});
            }
        }
        return process;
    }

    // A runtime or a driver serves all that was linked against an older one of its name.
    void add(const Copy& copy, std::vector<Copy>& copies) {
        const Load& load = *copy.load;
        const auto same = std::ranges::find_if(copies, [&](const Copy& other) {
            return other.load->file == load.file ||
                   (other.load->name == load.name &&
                    (rules_.runtimes.match(load.name) || rules_.drivers.match(load.name) ||
                     identity(other.load->file) == identity(load.file)));
        });
        if (same == copies.end()) copies.push_back(copy);
    }

    const std::string& identity(const std::filesystem::path& file) {
        const auto [known, is_new] = identities_.try_emplace(file.native());
        if (is_new) known->second = identity_of(file);
        return known->second;
    }

    // The libraries of one package go together, so there is one finding for each pair of folders.
    void report(const Member& root, const Copy& first, const Copy& second) {
        const Load& taken = *first.load;
        const Load& other = *second.load;
        const bool both_load = taken.name != other.name;
        // What an external finds when left to itself is only a guess at what it was linked against.
        const bool is_grave = rules_.single.match(other.name) &&
                              (both_load || !second.wanted_by.package->node->external);
        Finding finding{
            is_grave ? Finding::Severity::error : Finding::Severity::warning, "copies",
            root.package->node,
            both_load ? fmt::format("loads both {} and {} into one process", taken.name, other.name)
                      : fmt::format("gets one {} where {} was linked against another", taken.name,
                                    second.wanted_by.package->node->name),
            "build all of them on one copy: declare it as an external, or as a dependency of each"};
        for (const Copy& copy : {first, second}) {
            finding.details.push_back(fmt::format("{}, for {}", copy.load->path.native(),
                                                  copy.wanted_by.binary->file.native()));
        }

        const std::set<std::string> folders{taken.file.parent_path(), other.file.parent_path()};
        const auto [place, is_new] = places_.try_emplace(folders, findings_.size());
        if (is_new) findings_.push_back(finding);
        Finding& known = findings_[place->second];
        if (finding.severity > known.severity) {
            finding.affected = std::move(known.affected);
            finding.affected.push_back(known.node);
            std::erase(finding.affected, finding.node);
            known = std::move(finding);
        } else if (finding.node != known.node &&
                   std::ranges::find(known.affected, finding.node) == known.affected.end()) {
            known.affected.push_back(finding.node);
        }
    }

    const LinkageRules& rules_;
    std::unordered_map<std::string_view, Member> members_;  // by file
    std::unordered_set<std::string_view> suspects_;         // families with two files anywhere
    std::unordered_map<std::string_view, std::string> identities_;
    std::map<std::set<std::string>, std::size_t> places_;
    std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> find_copies(const Survey& survey, const LinkageRules& rules) {
    CopyFinder finder(survey, rules);
    for (const Surveyed& package : survey) {
        for (const Binary& binary : package.binaries) finder.look_at({&package, &binary});
    }
    return std::move(finder).findings();
}

}  // namespace weft::doctor
