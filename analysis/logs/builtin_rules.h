#pragma once

#include <algorithm>

#include "analysis/logs/rule_book.h"

// A machine keeps the rules of only those vendors whose lines it has seen.
namespace npud {

// Of a vendor's rules for lines without a header, only what it takes to match them.
const std::vector<Rule>& plain_outlines(const CollectorSpec& vendor);

// False if the vendor's rules are not in memory yet, and none of them begins with this line.
bool is_worth_trying(const CollectorSpec& vendor, std::string_view plain_line, bool in_kernel);

inline bool takes_plain_lines(const Rule& rule) {
  return rule.line.forms.empty() || std::ranges::count(rule.line.forms, kPlainForm) > 0;
}

}  // namespace npud
