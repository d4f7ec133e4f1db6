#pragma once

#include "analysis/logs/line_cleaner.h"
#include "analysis/profiles/failure_signs.h"
#include "analysis/profiles/profile.h"
#include "core/model/collector_spec.h"

namespace npud {

// Finds the profiles in a text of any length, which may arrive in pieces cut anywhere.
class TextProfiler {
 public:
  struct Found {
    const CollectorSpec* vendor;
    Profile profile;
  };

  explicit TextProfiler(const Registry& registry);

  void add(std::string_view text);
  // One for each vendor that has any; the one with the most layers first.
  std::vector<Found> finish();

 private:
  void end_line(bool has_line_end);

  std::vector<Found> found_;
  std::vector<std::unique_ptr<ProfileReader>> readers_;
  std::vector<FailureSigns> failures_;
  LineCleaner cleaner_;
  std::string line_;
};

}  // namespace npud
