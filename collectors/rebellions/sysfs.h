#pragma once

#include <optional>
#include <string>
#include <vector>

#include "collectors/rebellions/listing.h"
#include "core/host/pci.h"

namespace npud::rebellions {

inline constexpr const char* kDriver = "rebellions";
inline constexpr const char* kClassFolder = "/sys/class/rebellions";
inline constexpr int64_t kPciVendorId = 0x1eff;

// One die, as the driver and the tool show it. Either may be missing.
struct Die {
  DeviceReading reading;
  std::string folder;
  std::optional<int64_t> driver_status;
  bool in_accel_class = false;
  std::optional<ListedDevice> listed;
};

// From both device classes, with one entry for a die that is in both.
std::vector<Die> read_dies(Host& host, const std::vector<PciDevice>& cards, MaybeError& failure);

// Whether read_dies() takes this entry of the accel class.
bool is_own_accel_entry(Host& host, const std::string& entry);

// /dev/rsd<N>, each of which serves a group of devices.
std::vector<std::string> find_group_nodes(Host& host);

}  // namespace npud::rebellions
