#include "engine/devices/snapshot.h"

#include <spdlog/spdlog.h>

#include "core/base/text.h"

namespace npud {

// Messages can differ at each poll, so only a change of kind is logged.
void CollectorStatus::record(const MaybeError& outcome, std::optional<Duration> took, bool already_counted) {
  stuck = outcome && outcome->kind == ErrorKind::kTimeout;
  if (outcome && (!error || error->kind != outcome->kind)) {
    spdlog::warn("collector {} is {}: {}", name, stuck ? "stuck" : "failing", printable(outcome->message));
  } else if (!outcome && error) {
    spdlog::info("collector {} recovered", name);
  }
  if (!outcome) {
    last_success_timestamp_seconds = unix_seconds_now();
  } else if (!already_counted) {
    ++errors.at(static_cast<size_t>(outcome->kind));
  }
  if (took) duration_seconds = to_seconds(*took);
  error = outcome;
  polled = true;
}

}  // namespace npud
