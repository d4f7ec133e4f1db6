#pragma once

#include "analysis/logs/rule.h"

namespace npud {

// A failure that later lines of the same log may still belong to. These are all that grouping remembers,
// and they are stored with the log's position.
struct OpenFailure {
  std::string vendor;
  std::string key;
  bool is_event = false;  // Else it has only hints so far.
  EventKind kind = EventKind::kRuntimeError;
  Details facts;
  std::vector<std::string> seen;  // The rules, forms and links of its lines.
  std::vector<uint32_t> digests;  // Of its first lines.

  // Of its latest line.
  std::string last_rule;
  int64_t line = 0;
  std::optional<double> seconds;
  double written_seconds = 0;
  int64_t forgotten_after_line = 0;

  bool has_any(const Labels& labels) const;
  void see(const std::string& label);
};

// A line that a rule has matched.
struct MatchedLine {
  const Rule& rule;
  const LogLine& record;
  const LineHeader& header;
  Details facts;
  EventKind kind = EventKind::kRuntimeError;
  uint32_t digest = 0;

  bool meets(const LineCondition& condition) const;
};

struct Joining {
  OpenFailure* failure = nullptr;
  const Link* link = nullptr;
  std::string link_name;
};

// By the first of the rule's links that leads to one. `failures` are oldest first.
Joining find_failure(const MatchedLine& line, const RuleSet& set, std::vector<OpenFailure>& failures);

}  // namespace npud
