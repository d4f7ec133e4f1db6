#pragma once

#include "core/model/log_rules.h"

namespace npud::gaudi {

// What a log remembers of the latest failure of one thread, rank or card, to tell its further lines
// from the next failure.
struct Chain {
  int64_t line = 0;  // Its latest.
  double at = 0;
  int ordinal = 0;  // Tells apart failures that the clock cannot.
  int status = 0;
  EventKind kind = EventKind::kRuntimeError;
  bool is_open = false;  // A further line is expected.
  std::string key;       // Without a '|'.
  std::string seen;      // Digests of its lines.

  bool has_seen(std::string_view text) const;
  void see(std::string_view text);
};

std::optional<Chain> recall(const LogMemory& memory, std::string_view name);
// The stalest chain gives way when there are too many.
void remember(LogMemory& memory, const std::string& name, const Chain& chain);

}  // namespace npud::gaudi
