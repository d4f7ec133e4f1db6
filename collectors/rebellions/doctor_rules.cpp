#include "collectors/rebellions/doctor_rules.h"

#include "collectors/rebellions/sysfs.h"
#include "core/base/text.h"
#include "core/model/job_problems.h"

namespace npud::rebellions {

DoctorRules doctor_rules() {
  return {.module = kDriver,
          .tool = {.names = {"rbln-smi", "rbln-stat"},
                   .arguments = "--json",
                   .origin = "the Rebellions driver",
                   .nodes = "/dev/rbln* /dev/rsd*",
                   .access = "npud's user must be able to open these nodes."}};
}

std::vector<JobProblem> check_job(const ProcessInfo& job, const std::vector<DeviceReading>& devices) {
  // In a container the ids are positions, so both numberings are valid.
  std::set<int64_t> ids;
  for (int64_t position = 0; const DeviceReading& device : devices) {
    ids.insert(position++);
    if (const auto number = numbered(device.name, "rbln")) ids.insert(*number);
  }
  std::vector<JobProblem> problems;
  for (const char* variable : {"RBLN_DEVICES", "RBLN_VISIBLE_DEVICES"})
    check_selection(job, {variable, ids}, problems);
  return problems;
}

}  // namespace npud::rebellions
