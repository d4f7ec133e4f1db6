#include "npudctl/profile/run_outcome.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/profiles/failure_signs.h"
#include "core/base/text.h"

namespace npud {
namespace {

// Unless it has one that starts alike.
void add_doubt(ProfileReport& profile, const std::string& start, const std::string& rest = "") {
  if (std::ranges::none_of(profile.doubts,
                           [&start](const std::string& doubt) { return doubt.starts_with(start); }))
    profile.doubts.push_back(start + rest);
}

}  // namespace

void add_run_outcome(const RunOutcome& outcome, ProfileReport& profile) {
  for (ProfileReport& other : profile.other_models) add_run_outcome(outcome, other);
  if (!outcome.exit_status) {
    add_doubt(profile,
              fmt::format("the debug run did not finish: its {} is missing or damaged", kRunReportName));
  } else if (*outcome.exit_status != 0) {
    add_doubt(profile, fmt::format("the program ended with status {}", *outcome.exit_status));
  } else {
    profile.may_be_partial = false;
  }
  if (outcome.first_event) add_doubt(profile, kLoggedAFault, printable(*outcome.first_event, 160));
}

}  // namespace npud
