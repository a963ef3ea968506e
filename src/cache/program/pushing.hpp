// The request `push`: see cache/publish.hpp.
#pragma once

#include "cache/program/cache.hpp"

namespace weft::cache {

Json push_packages(WritableCache& cache, const Json& request,
                   const std::function<void(const std::string&)>& note);

}  // namespace weft::cache
