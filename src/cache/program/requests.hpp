// What weft-cache does for each request. Any number of threads may ask at once.
#pragma once

#include <condition_variable>

#include "cache/program/cache.hpp"

namespace weft::cache {

class Requests {
public:
    using Tell = std::function<void(Json news)>;

    explicit Requests(Settings settings);
    ~Requests();

    Json answer(const Json& request, const Tell& tell);

private:
    class Mirror;

    Mirror& mirror_of(const Json& remote);
    void install(Mirror& mirror, const Json& request, const Tell& tell);

    Settings settings_;
    Keyring keyring_;
    std::mutex mutex_;
    std::map<Json, std::unique_ptr<Mirror>> mirrors_;
    int unpacking_ = 0;
    std::condition_variable has_unpacked_;
};

}  // namespace weft::cache
