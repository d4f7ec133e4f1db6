#include "collectors/gaudi/status.h"

#include "core/base/text.h"

namespace npud::gaudi {

bool is_operational(std::string_view status) {
  return lower_case(trim(status)) == "operational";
}

Health health_of_status(std::string_view status) {
  const std::string state = lower_case(trim(status));
  // A Gaudi 2 is reset whenever a job ends.
  if (state == "operational" || state == "in reset after device release") return {HealthState::kOk};
  if (state.empty()) return {HealthState::kUnknown, "the driver's status file gives no reading"};
  const std::string reason = "the driver reports \"" + printable(trim(status), 60) + "\"";
  if (state == "in reset") return {HealthState::kDegraded, reason};
  if (state == "needs reset" || state == "disabled" || state == "malfunction")
    return {HealthState::kFailed, reason};
  return {HealthState::kUnknown, reason};
}

}  // namespace npud::gaudi
