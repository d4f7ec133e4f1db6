#pragma once

#include "core/model/event.h"

namespace npud::ascend {

// CANN has numeric results (507035) and report codes (EZ9999).
struct ErrorCode {
  std::string_view code;
  std::string_view name;
  EventKind kind = EventKind::kRuntimeError;
  std::string_view meaning;
  std::string_view next_step;
};

inline constexpr std::string_view kThunkFix =
    "Compile without --op_debug_level=2: its unoptimised code is too large to link. Level 1 still gives the "
    "source and the line map.";

// An unlisted code of a known family gets its family's entry, which has no name.
const ErrorCode* find_error_code(std::string_view code);
std::optional<Explanation> explain_code(std::string_view query);

}  // namespace npud::ascend
