#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "engine/api/replies.h"

namespace npud::top {

inline constexpr const char* kLoadFigure = "load";
inline constexpr const char* kMemoryFigure = "memory";
inline constexpr const char* kHeatFigure = "heat";
inline constexpr const char* kPowerFigure = "power";
inline constexpr const char* kClockFigure = "clock";

// The columns of a chart. Times are seconds of the monotonic clock.
struct Window {
  double end = 0;
  int seconds_per_column = 1;
};

// Each device's figures over time. It outlasts the daemon's ring, and so a restart of the daemon.
class Timeline {
 public:
  static constexpr double kKeptSeconds = 3600;

  // Only what is newer than this timeline's end is taken.
  void add_history(const RecentHistory& history, double now);
  // The devices of a status, as the figures of that stretch of time.
  void add_status(const std::vector<ShownDevice>& devices, double from, double to);

  // The mean in each column, oldest first. A figure is one of those above, or from core_figure().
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
  void add_series(const std::string& device, const std::string& figure, const std::vector<double>& ages,
                  const DeviceHistory::Series& values, double now);

  std::map<std::pair<std::string, std::string>, std::deque<Stretch>> series_;
};

}  // namespace npud::top
