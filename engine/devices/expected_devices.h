#pragma once

#include <map>
#include <vector>

#include "core/model/collector.h"

namespace npud {

struct VendorCount {
  std::string vendor;
  size_t expected = 0;
  size_t present = 0;
  std::map<std::string, std::string> missing;  // By bus id: why a card on the bus gives no device.
  std::set<std::string> unbound;
};

// How many chips each vendor should have.
class ExpectedDevices {
 public:
  using Counts = std::map<std::string, size_t>;

  void observe(const std::vector<DeviceReading>& devices);
  // From an earlier run in this boot.
  void restore(const Counts& most_seen);
  const Counts& most_seen() const { return most_seen_; }

  // `configured` wins; else the most seen at once or found on the bus. Chips that were passed to a
  // guest do not count, and are taken out of `devices`.
  std::vector<VendorCount> count(std::vector<DeviceReading>& devices, const std::vector<Census>& censuses,
                                 const Counts& configured) const;

 private:
  Counts most_seen_;
};

}  // namespace npud
