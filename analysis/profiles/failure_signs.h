#pragma once

#include "analysis/logs/log_stream.h"
#include "analysis/logs/rule_book.h"
#include "core/model/profile.h"

namespace npud {

inline constexpr const char* kLoggedAFault = "a fault was logged: ";

// Gives a profile a doubt for the first crash in its log, and for the first fault that its vendor's rules
// know.
class FailureSigns {
 public:
  FailureSigns(const Registry& registry, const CollectorSpec& vendor)
      : rules_(registry), stream_{.origin = {.format = vendor.name}} {}

  void read_line(std::string_view line, ProfileSink& sink);

 private:
  RuleBook rules_;
  LogStream stream_;
  bool has_fault_ = false;
  bool has_crash_ = false;
  bool after_ignored_exception_ = false;
};

}  // namespace npud
