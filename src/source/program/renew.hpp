// Makes the tables of the distribution's suites from the archive's indexes.
#pragma once

#include "source/program/apt.hpp"
#include "source/program/search.hpp"
#include "source/suite_tables.hpp"

namespace weft::source {

// The archives that may have the suites.
[[nodiscard]] std::vector<AptArchive> archives_of(const Suites& suites);

// The job's tables, with those that are due made anew. One that cannot be made stays as it is, with
// a warning: there are other places to look.
[[nodiscard]] SuiteTables renewed_tables(const Job& job, SuiteTables::Occasion occasion,
                                         const Report& report);

}  // namespace weft::source
