#include "analysis/logs/device_index.h"

#include <algorithm>

namespace npud {
namespace {

bool may_be_of(const std::string& vendor, const DeviceReading& device) {
  return device.identity.vendor == vendor || vendor == kCustomVendor;
}

}  // namespace

std::string DeviceIndex::find(const std::string& vendor, const std::string& device) const {
  for (const DeviceReading& known : devices) {
    if (!may_be_of(vendor, known)) continue;
    if (known.name == device || known.identity.bus_id == device ||
        std::ranges::count(known.aliases, device) > 0) {
      return known.name;
    }
  }
  return "";
}

std::string DeviceIndex::device_of(const std::string& vendor, const DeviceHint& hint,
                                   const LogOrigin& origin) const {
  if (!hint.name.empty() && !(hint.is_renumbered_in_containers && origin.in_container)) {
    if (std::string named = find(vendor, hint.name); !named.empty() || !hint.is_guess) return named;
  }
  std::set<std::string> of_vendor;
  for (const DeviceReading& known : devices) {
    if (may_be_of(vendor, known)) of_vendor.insert(known.name);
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
