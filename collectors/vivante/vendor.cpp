#include "collectors/vivante/clients.h"
#include "collectors/vivante/debug_rules.h"
#include "collectors/vivante/discovery.h"
#include "collectors/vivante/doctor_rules.h"
#include "collectors/vivante/log_rules.h"
#include "collectors/vivante/profile_reader.h"
#include "collectors/vivante/registration.h"
#include "collectors/vivante/wording.h"

namespace npud::vivante {

CollectorSpec registration() {
  std::vector<std::string> variables = profiling_variables();
  variables.emplace_back("VSI_NN_LOG_LEVEL");
  return {
      .name = "vivante",
      .options =
          {{"read_load", OptionType::kFlag, false,
            "Read gc/load where nothing else gives a load. It wakes the cores, and its figure can wrap."},
           {"core", OptionType::kCount, {}, "The NPU's index in gc/info, if its model is not recognised."}},
      .drivers = {kDriver},
      .looks_in = {kDriverFolder, kDebugFolder},
      .variables = std::move(variables),
      .make = make_collector,
      .logs = log_rules(),
      .profiles = profile_rules(),
      .debug = debug_rules(),
      .doctor = doctor_rules(),
      .wording = wording(),
  };
}

}  // namespace npud::vivante
