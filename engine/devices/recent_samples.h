#pragma once

#include <deque>

#include "core/base/time.h"
#include "core/model/device_history.h"

namespace npud {

// Each device's last few minutes, so that a chart opens already drawn.
class RecentSamples {
 public:
  static constexpr size_t kLimit = 180;

  // At most about one a second is kept.
  void add(const DeviceReading& device, TimePoint now);
  RecentHistory history(TimePoint now) const;

 private:
  // Floats, with NaN for unknown: a server's rings then take about 150 KB.
  struct Sample {
    TimePoint time;
    std::array<float, 5> figures;
    std::array<float, 4> cores;
  };

  std::map<std::string, std::deque<Sample>> rings_;
};

}  // namespace npud
