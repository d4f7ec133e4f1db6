#pragma once

#include "analysis/profiles/report.h"

namespace npud {

// In a debug run's folder.
inline constexpr const char* kRunOutputName = "output.log";
inline constexpr const char* kRunReportName = "report.json";

// How the program of a debug run ended, which its output alone does not show.
struct RunOutcome {
  std::optional<int64_t> exit_status;
  std::optional<std::string> first_event;  // Its message, or else its kind.
};

// Gives the profile a doubt unless the program ended well, with no event.
void add_run_outcome(const RunOutcome& outcome, ProfileReport& profile);

}  // namespace npud
