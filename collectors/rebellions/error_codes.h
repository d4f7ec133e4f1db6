#pragma once

#include "core/model/event.h"

namespace npud::rebellions {

struct ErrorCode {
  std::string_view code;  // The number where one is known, else the name.
  std::string_view name;
  EventKind kind;
  std::string_view meaning;
  std::string_view next_step;
};

// By code or name, in upper case.
const ErrorCode* find_error_code(std::string_view word);
// Whether it has the form of the runtime's error names, such as "LOADING_" and capitals.
bool is_error_name(std::string_view word);

std::optional<Explanation> explain(std::string_view query);

}  // namespace npud::rebellions
