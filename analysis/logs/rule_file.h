#pragma once

#include "analysis/logs/rule.h"
#include "core/base/result.h"

// The error has one line for each mistake: "<file>:<line>: <key>: <what was expected>".
namespace npud {

// Compiles no pattern. The tests do that, and run the examples.
Result<RuleSet> parse_vendors_rules(std::string_view text, const std::string& vendor);

// A file of rules.d. Each pattern is checked.
Result<std::vector<Rule>> parse_users_rules(std::string_view text, const std::string& file);

}  // namespace npud
