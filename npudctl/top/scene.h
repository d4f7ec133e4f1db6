#pragma once

#include <optional>

#include "core/base/result.h"
#include "npudctl/top/timeline.h"

namespace npud::top {

// One round of questions to the backend.
struct Update {
  double time = 0;
  MaybeError error;
  Status status;
  std::optional<RecentHistory> history;           // After a break.
  std::optional<std::vector<ShownEvent>> events;  // When they have changed.
};

// All that top knows of the machine.
struct Scene {
  // Forgets the readings, which must not pass for current ones, and keeps the past.
  void go_stale(std::string reason, double now);
  void apply(Update update);

  const std::vector<ShownDevice>& devices() const { return status.devices; }

  Status status;
  std::vector<ShownEvent> events;
  Timeline timeline;
  double chart_end = 0;
  std::optional<double> answered_at;
  std::string trouble;  // Why there is no current status.
};

}  // namespace npud::top
