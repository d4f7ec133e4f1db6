#pragma once

#include "analysis/logs/rule.h"
#include "core/base/result.h"

// The error has one line for each mistake: "<file>:<line>: <key>: <what was expected>".
namespace npud {

// To check a pattern is to compile it, which the programs spare the built-in ones.
enum class PatternCheck { kNever, kNow };

Result<RuleSet> parse_vendors_rules(std::string_view text, const std::string& vendor,
                                    PatternCheck check = PatternCheck::kNever);

// A file of rules.d. Each pattern is checked.
Result<std::vector<Rule>> parse_users_rules(std::string_view text, const std::string& file);

}  // namespace npud
