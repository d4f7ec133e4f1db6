#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/host/host.h"
#include "core/host/thermal.h"

namespace npud::rockchip {

inline constexpr const char* kDeviceName = "rknpu0";
inline constexpr const char* kDriver = "RKNPU";
inline constexpr const char* kDriverFolder = "/sys/bus/platform/drivers/RKNPU";
// The same files, each folder behind its own build option. Only debugfs needs privilege.
inline constexpr auto kStatusFolders =
    std::to_array<const char*>({"/sys/kernel/debug/rknpu", "/proc/rknpu", "/proc/debug/rknpu"});

// Where the NPU's bus device is. The driver serves one NPU.
struct Location {
  std::string bus_id;  // Both are empty where only the status folder is visible.
  std::string folder;

  bool operator==(const Location&) const = default;
};

// Cheap enough for every poll.
std::optional<Location> locate_npu(Host& host, MaybeError& failure);

// What stays the same while the driver is bound.
struct Layout {
  Location location;
  Identity identity;
  std::string devfreq_folder;  // Empty if the frequency table failed to load.
  std::optional<ThermalZone> thermal_zone;
  std::vector<std::string> cooling_devices;
  // Rockchip's system monitor caps the clock by this zone's heat, and lifts the cap below this figure.
  std::string soc_zone;
  double cap_release_celsius = 0;
  std::vector<std::string> nodes;
  std::vector<std::string> iommus;  // As the kernel log names them.
  bool has_regulator = false;
};

Layout read_layout(Host& host, const Location& location);

}  // namespace npud::rockchip
