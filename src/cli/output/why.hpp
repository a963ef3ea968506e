// The answers of `why` and `why-not`, and the warnings about what was passed over, as text and
// JSON.
#pragma once

#include "why/passed_over.hpp"
#include "why/why.hpp"

namespace weft::cli {

std::string account_text(const why::Account& account, const recipe::Catalog& catalog);
std::string account_json(const why::Account& account);

std::string verdicts_text(const std::vector<why::Verdict>& verdicts,
                          const recipe::Catalog& catalog);
std::string verdicts_json(const std::vector<why::Verdict>& verdicts);

std::string notice_text(const why::Notice& notice);  // one line

}  // namespace weft::cli
