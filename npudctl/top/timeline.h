#pragma once

#include <deque>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "core/model/device.h"

namespace npud::top {

// The columns of a chart. Times are seconds of the monotonic clock.
struct Window {
  double end = 0;
  int seconds_per_column = 1;
};

// Each device's figures over time. It outlasts the daemon's ring, and so a restart of the daemon.
class Timeline {
 public:
  static constexpr double kKeptSeconds = 3600;

  // The `devices` of /v1/history. Only what is newer than this timeline's end is taken.
  void add_history(const nlohmann::json& devices, double now);
  // The `devices` of a status, as the figures of that stretch of time.
  void add_status(const nlohmann::json& devices, double from, double to);

  // The mean in each column, oldest first. A figure is a key of /v1/history, or from core_figure().
  std::vector<Figure> columns(const std::string& device, const std::string& figure, Window window,
                              int count) const;
  static std::string core_figure(const std::string& core) { return "core " + core; }

 private:
  struct Stretch {
    double from;
    double to;
    double value;
  };

  void add(const std::string& device, const std::string& figure, Stretch stretch);

  std::map<std::pair<std::string, std::string>, std::deque<Stretch>> series_;
};

// A figure of a status's device, by its key in /v1/history.
Figure current_figure(const nlohmann::json& device, const std::string& figure);

}  // namespace npud::top
