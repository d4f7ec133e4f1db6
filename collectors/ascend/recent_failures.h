#pragma once

#include "core/model/log_rules.h"

namespace npud::ascend {

// A failure that later lines of the same log may still belong to.
struct RecentFailure {
  int pid = 0;  // 0 on the console.
  int64_t line = 0;
  int64_t milliseconds = 0;
  EventKind kind = EventKind::kRuntimeError;
  std::string key;  // Empty while it is only announced, and no event yet.
  std::string core;
  std::string kernel;
  std::string device;
  std::string report_code;
  std::string result;
  std::string opening;  // A digest of its first line.

  bool names_core_or_kernel() const { return !core.empty() || !kernel.empty(); }
};

// Newest first. Only the newest few are stored.
std::vector<RecentFailure> load_failures(const LogMemory& memory);
void store_failures(const std::vector<RecentFailure>& failures, LogMemory& memory);

// Whether the last line gave a code whose message is still to come.
bool awaits_message(const LogMemory& memory);
void set_awaits_message(bool awaits, LogMemory& memory);

}  // namespace npud::ascend
