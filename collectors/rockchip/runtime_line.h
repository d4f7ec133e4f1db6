#pragma once

#include "core/model/log_rules.h"

namespace npud::rockchip {

// "E RKNN: [11:22:44.286] text" or "I rkllm: text".
struct RuntimeLine {
  std::string_view component;
  LogLevel level = LogLevel::kInfo;
  int64_t milliseconds = -1;  // Since midnight; negative where the line has no time.
  std::string_view message;
};

// Finds the prefix anywhere in the text. Allocates nothing.
std::optional<RuntimeLine> parse_runtime_line(std::string_view text);

}  // namespace npud::rockchip
