#pragma once

#include "analysis/logs/open_failure.h"

namespace npud {

// With the facts of the header, the patterns and `set`, and what the table says of its code.
std::optional<MatchedLine> match_rule(const Rule& rule, const RuleSet& set, const LogLine& record,
                                      const LineHeader& header);

// Adds what `set` can make only with the facts of the failure's earlier lines.
void complete_facts(MatchedLine& line, const RuleSet& set, const Details& earlier);

}  // namespace npud
