#include "cli/solving/at_hand.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/digest.hpp"
#include "base/layout.hpp"
#include "base/terminal.hpp"
#include "cli/installs/gathering.hpp"
#include "source/fetcher.hpp"
#include "source/stock.hpp"

namespace weft::cli {
namespace {

void renew_archive_tables(Context& context) {
    source::Job job = fetching_job(context);
    job.purpose = source::Purpose::renew;
    info("Reading the indexes of the distribution's archive");
    if (const auto failure = source::try_fetch(context.layout().source_program(), job).failure)
        warn(failure->message);
}

// Whether the site gave this release a file or a git repository on this machine.
bool is_site_file(const config::Packages& packages, const solve::SourceRef& release) {
    const config::Package* settings = packages.find(release.package);
    if (settings == nullptr) return false;
    return std::ranges::any_of(settings->sources, [&](const config::SiteSource& each) {
        if (each.id != release.id) return false;
        const auto fetch = nlohmann::json::parse(each.fetch);
        const std::string address = fetch.value("url", fetch.value("git", ""));
        std::error_code ignored;
        return address.starts_with('/') && fs::exists(address, ignored);
    });
}

}  // namespace

std::function<bool(const solve::SourceRef&)> sources_at_hand(Context& context) {
    auto stock = std::make_shared<source::Stock>(fetching_job(context).places,
                                                 [&context] { renew_archive_tables(context); });
    return [&packages = context.packages(), stock](const solve::SourceRef& source) {
        if (!source.version.empty() &&
            (stock->has_release(source.package, source.version) || is_site_file(packages, source)))
            return true;
        // A commit looks like a SHA-1, and options may follow either.
        const std::string_view digest = source.id.substr(0, source.id.find(' '));
        const auto algorithm = algorithm_of(digest);
        return algorithm && ((algorithm == Algorithm::sha1 && stock->has_commit(digest)) ||
                             stock->has_checksum(digest));
    };
}

}  // namespace weft::cli
