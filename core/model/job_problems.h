#pragma once

#include "core/model/debug_rules.h"

// The checks behind DebugRules::check_job that several vendors share.
namespace npud {

// "NAME=value", safe to show.
std::string setting_text(const ProcessInfo& job, const std::string& variable);

// `showing_level` is a value at which errors are written.
JobProblem hidden_errors(const ProcessInfo& job, const std::string& variable,
                         const std::string& showing_level);

// A variable that chooses devices by a list of numbers, such as "0,2".
struct DeviceSelection {
  std::string variable;
  std::set<int64_t> ids;       // Those that exist. Empty if that is unknown.
  bool one_is_enough = false;  // The runtime takes whichever of them it finds.
};

void check_selection(const ProcessInfo& job, const DeviceSelection& selection,
                     std::vector<JobProblem>& problems);

}  // namespace npud
