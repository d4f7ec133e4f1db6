#include "engine/devices/expected_devices.h"

#include <algorithm>

namespace npud {

void ExpectedDevices::observe(const std::vector<DeviceReading>& devices) {
  Counts present;
  for (const DeviceReading& device : devices) present[device.identity.vendor] += device.present ? 1 : 0;
  restore(present);
}

void ExpectedDevices::restore(const Counts& most_seen) {
  for (const auto& [vendor, count] : most_seen) most_seen_[vendor] = std::max(most_seen_[vendor], count);
}

std::vector<VendorCount> ExpectedDevices::count(std::vector<DeviceReading>& devices,
                                                const std::vector<Census>& censuses,
                                                const Counts& configured) const {
  std::map<std::string, VendorCount> vendors;
  std::set<std::string> with_guests;
  for (const Census& census : censuses) {
    std::erase_if(devices, [&](const DeviceReading& device) {
      return !device.present && census.passed_to_guests.contains(device.identity.bus_id);
    });
    if (!census.passed_to_guests.empty()) with_guests.insert(census.vendor);
    vendors[census.vendor] = {
        .expected = census.on_bus, .missing = census.missing, .unbound = census.unbound};
  }
  Counts known;
  for (const DeviceReading& device : devices) {
    vendors[device.identity.vendor].present += device.present ? 1 : 0;
    ++known[device.identity.vendor];
  }

  std::vector<VendorCount> result;
  for (auto& [vendor, count] : vendors) {
    const auto seen = most_seen_.find(vendor);
    size_t most = seen == most_seen_.end() ? 0 : seen->second;
    if (with_guests.contains(vendor)) most = std::min(most, known[vendor]);
    count.vendor = vendor;
    // A bus device can carry several chips, so each missing one is at least one chip more.
    count.expected = std::max({count.expected, most, count.present + count.missing.size()});
    if (configured.contains(vendor)) count.expected = configured.at(vendor);
    result.push_back(std::move(count));
  }
  return result;
}

}  // namespace npud
