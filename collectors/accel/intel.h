#pragma once

#include <string>

#include "collectors/accel/discovery.h"
#include "core/model/collector.h"

namespace npud::accel {

// The intel_vpu driver's own files, for one device.
class IntelReader {
 public:
  // Reads what is constant: the highest clock, the debugfs folder and the firmware version.
  void discover(Host& host, const Location& location, Identity& identity);
  void read(Host& host, const std::string& folder, DeviceReading& device, Report& report);

 private:
  void sample_busy_time(Host& host, const std::string& folder);

  Figure max_hertz_;
  std::string debug_folder_;
  Gap debug_gap_;
  std::optional<TimePoint> sample_time_;
  Result<int64_t> busy_microseconds_ = Error{};
  Figure load_;
};

}  // namespace npud::accel
