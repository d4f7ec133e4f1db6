#pragma once

#include "core/model/event.h"

namespace npud::rockchip {

// A return code of the RKNN API.
struct ReturnCode {
  int number;
  std::string_view name;
  std::string_view meaning;
  std::string_view next_step;
  EventKind kind = EventKind::kRuntimeError;
};

// By number ("-6") or by name in any case; null for anything else.
const ReturnCode* find_return_code(std::string_view query);

std::optional<Explanation> explain(std::string_view query);

}  // namespace npud::rockchip
