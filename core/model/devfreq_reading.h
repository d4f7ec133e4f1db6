#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/model/device.h"

namespace npud {

// A clock that the kernel's devfreq framework scales: an NPU's, or a neighbour's that it depends on.
struct DevfreqReading {
  std::string name;
  std::string kind;  // "npu", "gpu", "memory" or "other".
  std::string governor;
  Figure frequency_hertz;
  Figure min_frequency_hertz;
  Figure max_frequency_hertz;
  Figure load_ratio;
  Figure transitions;
  std::map<int64_t, double> seconds_by_hertz;
};

}  // namespace npud
