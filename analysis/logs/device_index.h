#pragma once

#include <string>
#include <vector>

#include "analysis/logs/fault.h"
#include "analysis/logs/log_stream.h"
#include "core/model/device_user.h"

namespace npud {

// Ties what a log says to a device.
struct DeviceIndex {
  std::vector<DeviceReading> devices;
  std::vector<DeviceUser> users;

  // By name, bus id or alias; empty if there is none.
  std::string find(const std::string& vendor, const std::string& device) const;
  std::string device_of(const std::string& vendor, const DeviceHint& hint, const LogOrigin& origin) const;
  // "detector (pid 1412), ..."; empty if there are none.
  std::string holders_of(const std::string& device) const;
};

}  // namespace npud
