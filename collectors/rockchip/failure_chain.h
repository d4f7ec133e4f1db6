#pragma once

#include "core/model/log_rules.h"

// Runtime and driver report a failure from its cause outwards, a line for each layer, with no id to
// tie them. So a line continues the last failure only if it comes from a later stage: a repeated line
// is a new failure, whatever its time.
namespace npud::rockchip {

struct FailureChain {
  int64_t first_line = 0;
  int64_t last_line = 0;
  int64_t subject = 0;
  int64_t stage = 0;
  int64_t milliseconds = -1;  // Of its last line, by the log's clock; negative without one.

  static std::optional<FailureChain> recall(const LogMemory& memory, const std::string& name);
  void remember(LogMemory& memory, const std::string& name) const;

  // Makes the fault part of this chain's event, however late it is read.
  void tie(Fault& fault) const;
};

// What follows `label`, up to the next comma; empty without the label.
std::string field_after(std::string_view text, std::string_view label);

}  // namespace npud::rockchip
