#pragma once

#include "core/model/log_rules.h"

namespace npud::rebellions {

struct Failure {
  Fault fault;             // Without a key.
  bool is_logged = false;  // Written by a logger, so the program may yet raise it.
};

// The Rebellions failure that this one line states. Allocates only if there is one.
std::optional<Failure> parse_failure(std::string_view text);

// Whether what follows this start of a line is part of a program's source, as tracebacks quote it.
bool is_source_code(std::string_view before);

// The "1" of the refusal's `(raw: "1")`.
std::optional<std::string_view> refused_value(std::string_view text);

}  // namespace npud::rebellions
