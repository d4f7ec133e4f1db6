#include "analysis/logs/device_index.h"

#include <algorithm>

namespace npud {

std::string DeviceIndex::find(const std::string& vendor, const std::string& device) const {
  for (const DeviceReading& known : devices) {
    if (known.identity.vendor != vendor) continue;
    if (known.name == device || known.identity.bus_id == device ||
        std::ranges::count(known.aliases, device) > 0) {
      return known.name;
    }
  }
  return "";
}

std::string DeviceIndex::device_of(const std::string& vendor, const Fault& fault,
                                   const LogOrigin& origin) const {
  if (!fault.device.empty() && !(fault.device_is_renumbered_in_containers && origin.in_container)) {
    return find(vendor, fault.device);
  }
  std::set<std::string> of_vendor;
  for (const DeviceReading& known : devices) {
    if (known.identity.vendor == vendor) of_vendor.insert(known.name);
  }
  std::set<std::string> of_process;
  for (const DeviceUser& user : users) {
    if (user.pid == origin.pid && of_vendor.contains(user.device)) of_process.insert(user.device);
  }
  const auto& candidates = of_process.empty() ? of_vendor : of_process;
  return candidates.size() == 1 ? *candidates.begin() : "";
}

std::string DeviceIndex::holders_of(const std::string& device) const {
  std::string holders;
  for (const DeviceUser& user : users) {
    if (device.empty() || user.device != device) continue;
    holders += (holders.empty() ? "" : ", ") + user.command + " (pid " + std::to_string(user.pid) + ")";
  }
  return holders;
}

}  // namespace npud
