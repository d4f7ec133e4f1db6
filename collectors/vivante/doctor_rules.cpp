#include "collectors/vivante/doctor_rules.h"

#include <algorithm>

#include "collectors/vivante/discovery.h"
#include "core/base/text.h"
#include "core/host/attributes.h"
#include "core/host/unbound.h"
#include "core/model/job_problems.h"

namespace npud::vivante {
namespace {

bool driver_has_a_device(Host& host) {
  return std::ranges::any_of(entries(host, kDriverFolder),
                             [](const std::string& name) { return contains(name, "."); });
}

std::vector<UnboundDevice> find_unbound_npus(Host& host) {
  // On i.MX8M Plus the NPU's own device never has a driver: galcore binds to a node that groups the engines.
  if (driver_has_a_device(host)) return {};
  std::vector<UnboundDevice> found;
  for (const BusDevice& device : find_unbound_platform_devices(host)) {
    const std::string& model = device.compatible.front();
    if (device.name.ends_with(".vipsi") || model.ends_with("galcore") || model == "rockchip,npu")
      found.push_back({device.name, model, kDriver});
  }
  return found;
}

}  // namespace

DoctorRules doctor_rules() {
  return {.find_unbound = find_unbound_npus};
}

std::vector<JobProblem> check_job(const ProcessInfo& job, const std::vector<DeviceReading>& /*devices*/) {
  const auto level = job.environment.find("VSI_NN_LOG_LEVEL");
  if (level == job.environment.end() || parse_integer(level->second) != 0) return {};
  return {hidden_errors(job, level->first, "1")};
}

}  // namespace npud::vivante
