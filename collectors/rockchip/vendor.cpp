#include "collectors/rockchip/debug_rules.h"
#include "collectors/rockchip/discovery.h"
#include "collectors/rockchip/doctor_rules.h"
#include "collectors/rockchip/log_rules.h"
#include "collectors/rockchip/profile_rules.h"
#include "collectors/rockchip/registration.h"
#include "collectors/rockchip/wording.h"

namespace npud::rockchip {

CollectorSpec registration() {
  return {
      .name = "rockchip",
      .interval = std::chrono::seconds(1),  // The driver latches one second's load at a time.
      .drivers = {kDriver},
      .looks_in = {kDriverFolder, kStatusFolders[0], kStatusFolders[1]},
      .variables = {kRknnLevelVariable, kRkllmLevelVariable},
      .make = make_collector,
      .logs = log_rules(),
      .profiles = profile_rules(),
      .debug = debug_rules(),
      .doctor = doctor_rules(),
      .wording = wording(),
  };
}

}  // namespace npud::rockchip
