#pragma once

#include "analysis/logs/rule_book.h"

namespace npud {

// Reads each example as a log of its own. Gives a line for each in which the rule takes no line.
std::vector<std::string> check_examples(const Rule& rule, const RuleBook& book);

}  // namespace npud
