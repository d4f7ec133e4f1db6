#include "core/model/claims.h"

#include <algorithm>

#include "core/model/collector_spec.h"

namespace npud {

bool is_claimed(PciId id, const std::vector<PciClaim>& claims) {
  return std::ranges::any_of(claims, [&](const PciClaim& claim) {
    return claim.vendor == id.vendor &&
           (claim.devices.empty() || std::ranges::count(claim.devices, id.device) > 0);
  });
}

bool Claims::has_driver(const std::string& driver) const {
  return std::ranges::count(drivers, driver) > 0;
}

Claims claims_of(const Registry& collectors) {
  Claims claims;
  for (const CollectorSpec& spec : collectors) {
    claims.drivers.insert(claims.drivers.end(), spec.drivers.begin(), spec.drivers.end());
    claims.pci_ids.insert(claims.pci_ids.end(), spec.pci_ids.begin(), spec.pci_ids.end());
    if (spec.is_own_accel_entry != nullptr) claims.accel_entries.push_back(spec.is_own_accel_entry);
  }
  return claims;
}

}  // namespace npud
