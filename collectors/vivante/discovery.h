#pragma once

#include <optional>
#include <string>
#include <vector>

#include "collectors/vivante/parsers.h"
#include "core/host/host.h"
#include "core/host/thermal.h"

namespace npud::vivante {

inline constexpr const char* kDriver = "galcore";
inline constexpr const char* kDriverFolder = "/sys/bus/platform/drivers/galcore";
inline constexpr const char* kModuleFolder = "/sys/module/galcore";
inline constexpr const char* kDebugFolder = "/sys/kernel/debug/gc";
inline constexpr const char* kClockFolder = "/sys/kernel/debug/clk/npu_root_clk";
inline constexpr const char* kNode = "/dev/galcore";

// The driver, whether or not it has an NPU.
struct Galcore {
  std::string bound_device;                  // Empty if it cannot be told.
  std::string status_folder = kDebugFolder;  // The bound device's, on a kernel built without debugfs.
  std::vector<Core> cores;                   // Empty if `info` gave none, and then:
  MaybeError info_error;
};

// Cheap enough for every poll.
std::optional<Galcore> find_galcore(Host& host, MaybeError& failure);

// What stays the same while the driver is bound.
struct Layout {
  std::optional<int64_t> core;  // Unknown without `info`.
  std::vector<int64_t> graphics_cores;
  Identity identity;
  std::string device_folder;   // The NPU's platform device; empty if it cannot be told.
  bool shares_driver = false;  // With a GPU.
  std::string devfreq_folder;
  std::optional<ThermalZone> thermal_zone;
  std::vector<std::string> cooling_devices;
};

// Nothing if no NPU shows. `core` is the NPU's, where that is known.
std::optional<Layout> read_layout(Host& host, const Galcore& galcore, const std::optional<Core>& core);

// For a figure whose file in debugfs gave this error.
Gap explain_unreadable(Host& host, const std::string& figure, const Error& error);

}  // namespace npud::vivante
