#include "cache/supply.hpp"

#include <list>

#include "cache/places.hpp"
#include "cache/wire.hpp"

namespace weft::cache {

Supply::Supply(const std::vector<config::Mirror>& mirrors, const Catalog& catalog, Service& service,
               Options options)
    : service_(service), options_(options), provides_(catalog.provides()) {
    for (const config::Mirror& mirror : mirrors) {
        Remote remote = Remote::of(mirror, mirror.fetch);
        remote.is_signed &= options.check_signatures;
        if (mirror.binary && remote.may_hold_binaries())
            sources_.push_back({std::move(remote), mirror.fetch, catalog.is_silent(mirror.name)});
    }
}

void Supply::look_for(const std::vector<spec::NodePtr>& nodes, bool insist) {
    for (const spec::NodePtr& node : nodes) findings_[node->hash];
    for (const Source& source : sources_) {
        const auto hinder = [&](Finding& finding, const Error& error) {
            if (finding.obstacle) return;
            finding.obstacle =
                Error("from the mirror " + source.remote.name + ": " + error.what(), error.hint());
        };
        std::list<std::pair<Finding&, Service::Call>> calls;
        for (const spec::NodePtr& node : nodes) {
            if (offers(*node) || !source.filter.admits(*node, provides_)) continue;
            if (source.is_silent && !insist) {
                hinder(findings_[node->hash], Error("it did not answer a moment ago",
                                                    "`weft buildcache list` asks it again"));
                continue;
            }
            const Json request{
                {"do", "find"}, {"remote", source.remote}, {"label", Label::of(*node)}};
            calls.emplace_back(std::piecewise_construct, std::tie(findings_[node->hash]),
                               std::tie(service_, request));
        }
        for (auto& [finding, call] : calls) {
            try {
                if (const Json archive = call.finish(); !archive.is_null())
                    finding = {&source, archive};
            } catch (const Error& error) {
                hinder(finding, error);
            }
        }
    }
}

bool Supply::offers(const spec::Node& node) const {
    const auto finding = findings_.find(node.hash);
    return finding != findings_.end() && finding->second.source != nullptr;
}

const Error* Supply::obstacle(const spec::Node& node) const {
    const auto& found = findings_.at(node.hash).obstacle;
    return found ? &*found : nullptr;
}

std::unique_ptr<Service::Call> Supply::unpack(const spec::NodePtr& node, const store::Store& store,
                                              const std::filesystem::path& scratch) const {
    const Finding& finding = findings_.at(node->hash);
    return std::make_unique<Service::Call>(service_,
                                           Json{{"do", "unpack"},
                                                {"remote", finding.source->remote},
                                                {"archive", finding.archive},
                                                {"hash", node->hash},
                                                {"prefixes", prefixes_below({node}, store)},
                                                {"scratch", scratch},
                                                {"jobs", options_.jobs}});
}

}  // namespace weft::cache
