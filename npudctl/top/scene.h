#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "core/base/result.h"
#include "npudctl/top/timeline.h"

namespace npud::top {

// One round of questions to the source.
struct Update {
  double time = 0;
  MaybeError error;
  bool misconfigured = false;
  nlohmann::json status;
  std::optional<nlohmann::json> history;  // After a break.
  std::optional<nlohmann::json> events;   // When they have changed.
};

// All that top knows of the machine.
struct Scene {
  // Forgets the readings, which must not pass for current ones, and keeps the past.
  void go_stale(std::string reason, double now);
  void apply(Update update);

  const nlohmann::json& devices() const { return status.at("devices"); }

  nlohmann::json status{{"devices", nlohmann::json::array()}, {"collectors", nlohmann::json::array()}};
  nlohmann::json events = nlohmann::json::array();
  Timeline timeline;
  double chart_end = 0;
  std::optional<double> answered_at;
  std::string trouble;  // Why there is no current status.
};

}  // namespace npud::top
