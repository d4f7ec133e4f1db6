#pragma once

#include "core/model/device.h"

namespace npud {

// A device's last few minutes. Each series has a value for each age, oldest first.
struct DeviceHistory {
  using Series = std::vector<Figure>;

  std::vector<double> age_seconds;  // Rather than times, since a viewer's clock may differ.
  Series utilization_ratio;
  Series memory_used_bytes;
  Series temperature_celsius;
  Series power_watts;
  Series frequency_hertz;
  std::map<std::string, Series> core_utilization_ratio;
};

struct RecentHistory {
  std::map<std::string, DeviceHistory> devices;
};

}  // namespace npud
