#pragma once

#include <optional>
#include <string>
#include <vector>

#include "collectors/accel/names.h"
#include "core/host/hwmon.h"
#include "core/host/thermal.h"

namespace npud::accel {

inline constexpr const char* kClassFolder = "/sys/class/accel";
inline constexpr const char* kEtnavivFolder = "/sys/bus/platform/drivers/etnaviv-gpu";

// Where a device is. Cheap enough to find at every poll.
struct Location {
  std::string name;    // "accel3", "vivante0"
  std::string folder;  // The bus device's.
  std::string target;  // The name that the folder's link leads to; empty for a plain folder.

  bool operator==(const Location&) const = default;
};

std::vector<Location> locate_devices(Host& host, MaybeError& failure);

// What rarely changes about a device.
struct Layout {
  Family family = Family::kOther;
  bool is_foreign = false;  // Another collector claims it.
  bool is_pci = false;
  Identity identity;
  std::vector<std::string> nodes;
  std::vector<std::string> power_folders;  // One for each core with runtime power management.
  std::vector<std::string> hwmon_names;
  std::vector<HwmonSensor> sensors;
  std::optional<ThermalZone> thermal_zone;
  std::vector<std::string> notes;

  bool is_part_of_soc() const {
    return family == Family::kRocket || family == Family::kEthosu || family == Family::kEtnaviv;
  }
};

Layout read_layout(Host& host, const Location& location, const Claims& others);

}  // namespace npud::accel
