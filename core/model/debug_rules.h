#pragma once

#include <functional>

#include "core/base/result.h"
#include "core/model/process.h"

namespace npud {

// An option of `npudctl debug`. Vendors may share a name, if it is a flag for all or for none.
struct DebugOption {
  std::string name;        // Without dashes.
  std::string value_name;  // Empty for a flag.
  std::string help;
};

struct DebugRequest {
  std::string folder;                // Absolute. The run's logs and dumps belong in it.
  std::vector<std::string> command;  // Can be empty with --print.
  // Those given, each with all its values in order; a flag has none.
  std::map<std::string, std::vector<std::string>> options;
  std::vector<int> devices;  // Empty unless --devices was given.
  Environment inherited;     // The caller's, whole.
};

struct DebugPlan {
  Environment variables;
  std::vector<std::string> command;  // The request's, with any arguments added.
  std::vector<std::string> warnings;
};

// What `npudctl doctor` is to say about one job's settings.
struct JobProblem {
  std::string id;
  std::string message;
  std::string fix;
};

struct DebugRules {
  std::vector<DebugOption> options;
  // An error is the user's mistake, and says what was expected.
  std::function<Result<DebugPlan>(const DebugRequest&)> plan;
  // The names of the variables that make this job slower, by the vendor's own rules of precedence.
  // They must be among CollectorSpec::variables, and become labels.
  std::function<std::set<std::string>(const ProcessInfo& job)> switches_left_on;
  // `devices` are the vendor's that are present.
  std::function<std::vector<JobProblem>(const ProcessInfo& job, const std::vector<DeviceReading>& devices)>
      check_job;
};

}  // namespace npud
