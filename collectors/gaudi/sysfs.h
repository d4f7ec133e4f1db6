#pragma once

#include "core/host/host.h"
#include "core/model/device.h"

// What the driver answers from its own memory, also during a reset.
namespace npud::gaudi {

inline constexpr const char* kDriver = "habanalabs";
inline constexpr const char* kAccelClass = "/sys/class/accel";
inline constexpr const char* kOldClass = "/sys/class/habanalabs";
inline constexpr const char* kModuleFolder = "/sys/module/habanalabs";
inline constexpr int64_t kPciVendorId = 0x1da3;

struct SysfsCard {
  int index = 0;
  std::string folder;      // Holds the driver's attributes.
  std::string pci_folder;  // The same, except in the old tree.
  std::vector<std::string> nodes;
  Identity identity;
  std::string status;
  Figure resets;
};

// Other makers' devices share the accel class.
bool is_own_accel_entry(Host& host, const std::string& entry);

// From both trees; a card that is in both appears once.
std::vector<SysfsCard> read_sysfs_cards(Host& host, MaybeError& failure);

// For a card that is not in sysfs. A node that is in sysfs belongs to another device, and is left out.
std::vector<std::string> nodes_by_index(Host& host, int index);

std::string read_status(Host& host, const SysfsCard& card);

}  // namespace npud::gaudi
