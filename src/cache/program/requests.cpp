#include "cache/program/requests.hpp"

#include <chrono>
#include <future>

#include "cache/program/indexing.hpp"
#include "cache/program/package.hpp"
#include "cache/program/pushing.hpp"

namespace weft::cache {

// A mirror may have several layouts side by side. The newest is the one that is written.
class Requests::Mirror {
public:
    Mirror(const Remote& remote, const Settings& settings, const Keyring& keyring)
        : link(remote, settings.timeout_seconds),
          newest_(remote.is_registry() ? open_registry(link) : open_layout3(link, keyring)),
          older_(remote.is_registry() ? nullptr : open_layout2(link, keyring)) {}

    WritableCache& writable() {
        if (link.remote().is_registry() || link.remote().folder()) return *newest_;
        throw Error("a web server cannot be pushed to",
                    "give the mirror a `push` folder that the server serves");
    }

    Json refresh(const Json& request, const Warn& warn) {
        std::vector<Blob> indexes;
        std::string digests;
        for (Cache* layout : layouts()) {
            if (auto index = layout->index()) digests += indexes.emplace_back(*index).checksum;
        }
        if (!indexes.empty() && digests != request.at("known").get<std::string>())
            copy_indexes(indexes, link, request.at("file"), warn);
        return digests;
    }

    Json find(const Label& label) {
        for (Cache* layout : present_.get()) {
            if (const auto archive = layout->find(label)) return *archive;
        }
        return nullptr;
    }

    KeyTexts keys() {
        KeyTexts all;
        for (Cache* layout : layouts()) all.merge(layout->keys());
        return all;
    }

    Link link;

private:
    [[nodiscard]] std::vector<Cache*> layouts() const {
        std::vector<Cache*> all{newest_.get(), older_.get()};
        std::erase(all, nullptr);
        return all;
    }

    std::unique_ptr<WritableCache> newest_;
    std::unique_ptr<Cache> older_;
    // Asked once, so that a mirror of sources, or one that is down, is not asked for each package.
    const std::shared_future<std::vector<Cache*>> present_ =
        std::async(std::launch::deferred, [this] {
            auto present = layouts();
            std::erase_if(present, [](Cache* layout) { return !layout->is_there(); });
            return present;
        });
};

Requests::Requests(Settings settings)
    : settings_(std::move(settings)), keyring_(settings_.keyring) {}

Requests::~Requests() = default;

Json Requests::answer(const Json& request, const Tell& tell) {
    Mirror& mirror = mirror_of(request.at("remote"));
    const Warn warn = [&](const std::string& text) { tell({{"warning", text}}); };
    const std::string verb = request.at("do");
    if (verb == "refresh") return mirror.refresh(request, warn);
    if (verb == "find") return mirror.find(request.at("label"));
    if (verb == "keys") return mirror.keys();
    if (verb == "index") return rewrite_index(mirror.writable(), mirror.link, warn);
    if (verb == "push") {
        return push_packages(mirror.writable(), request, [&](const std::string& text) {
            tell({{"note", text}});
        });
    }
    if (verb == "publish") {
        mirror.writable().put_keys(request.at("keys"));
    } else {
        install(mirror, request, tell);
    }
    return nullptr;
}

Requests::Mirror& Requests::mirror_of(const Json& remote) {
    const std::scoped_lock lock(mutex_);
    auto& mirror = mirrors_[remote];
    if (!mirror) mirror = std::make_unique<Mirror>(remote.get<Remote>(), settings_, keyring_);
    return *mirror;
}

// Even from a folder it is copied first: what was checked must be what is then unpacked.
void Requests::install(Mirror& mirror, const Json& request, const Tell& tell) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds between_reports(100);
    const Fd archive = scratch_file(request.at("scratch"));
    auto next_report = Clock::now() + between_reports;
    mirror.link.download(request.at("archive"), archive,
                         [&](std::uint64_t bytes, std::uint64_t total) {
                             if (Clock::now() < next_report) return;
                             next_report = Clock::now() + between_reports;
                             tell({{"bytes", bytes}, {"total", total}});
                         });

    std::unique_lock lock(mutex_);
    has_unpacked_.wait(lock, [&] { return unpacking_ < request.at("jobs"); });
    ++unpacking_;
    lock.unlock();
    const auto leave = [](Requests* self) {
        const std::scoped_lock again(self->mutex_);
        --self->unpacking_;
        self->has_unpacked_.notify_one();
    };
    const std::unique_ptr<Requests, decltype(leave)> turn(this, leave);
    tell({{"phase", "unpack"}});
    unpack(archive, request.at("hash"), request.at("prefixes"), settings_.sbang_script);
}

}  // namespace weft::cache
