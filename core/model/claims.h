#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace npud {

class Host;
struct CollectorSpec;

struct PciId {
  int64_t vendor = 0;
  int64_t device = 0;
};

struct PciClaim {
  int64_t vendor = 0;
  std::vector<int64_t> devices;  // Empty for all that this vendor id has.
};

bool is_claimed(PciId id, const std::vector<PciClaim>& claims);

// Whether an entry such as /sys/class/accel/accel0, which shows no driver and no PCI id, is a vendor's.
using AccelEntryTest = bool (*)(Host& host, const std::string& entry);

// The hardware that some collectors claim. A generic collector makes no device for it.
struct Claims {
  std::vector<std::string> drivers;
  std::vector<PciClaim> pci_ids;
  std::vector<AccelEntryTest> accel_entries;

  bool has_driver(const std::string& driver) const;
};

Claims claims_of(const std::vector<CollectorSpec>& collectors);

}  // namespace npud
