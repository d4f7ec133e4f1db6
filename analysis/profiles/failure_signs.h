#pragma once

#include "core/model/log_rules.h"
#include "core/model/profile.h"

namespace npud {

inline constexpr const char* kLoggedAFault = "a fault was logged: ";

// Gives a profile a doubt for the first crash in its log, and for the first fault that its vendor's rules
// know.
class FailureSigns {
 public:
  explicit FailureSigns(const LogRules& rules) : read_vendors_line_(rules.read_line) {}

  void read_line(std::string_view line, ProfileSink& sink);

 private:
  LineReader read_vendors_line_;
  LogMemory memory_;
  int64_t lines_ = 0;
  bool has_fault_ = false;
  bool has_crash_ = false;
  bool after_ignored_exception_ = false;
};

}  // namespace npud
