// What Spack acts on and weft does not. Sites copy Spack's defaults wholesale, so a value that asks
// for what weft does anyway gets no warning.
#pragma once

#include "config/scopes.hpp"
#include "config/value.hpp"

namespace weft::config {

void refuse_unknown_config_keys(const Value& config);

[[nodiscard]] bool asks_nothing_new(const Value& entry);

// Of whole sections, and of the keys of `config`. Every command reads that section, but only those
// that solve or show settings call this.
void warn_of_idle_settings(const Scopes& scopes);

}  // namespace weft::config
