#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/host/host.h"
#include "core/model/claims.h"
#include "core/model/collector.h"

namespace npud {

inline constexpr const char* kPciDevicesFolder = "/sys/bus/pci/devices";

// "0000:3b:00.0" from that in any case, with a longer domain or none; empty for other text.
std::string normalize_pci_address(std::string_view text);

// The PCI_ID line of a uevent file.
std::optional<PciId> parse_pci_id(std::string_view uevent);
// Nothing for a device on another bus.
std::optional<PciId> read_pci_id(Host& host, const std::string& folder);

struct PciDevice {
  std::string address;
  std::string folder;
  std::string driver;

  bool passed_to_guest() const;
};

// The devices that one vendor claims. Ids never change, so after the first scan it costs one listing.
class PciScan {
 public:
  explicit PciScan(std::vector<PciClaim> claims) : claims_(std::move(claims)) {}

  std::vector<PciDevice> find(Host& host);

 private:
  std::vector<PciClaim> claims_;
  std::map<std::string, bool> claimed_by_address_;
};

// Compares a vendor's cards on the bus with the chips that its driver or tool shows. `source` names
// the latter, as in "npu-smi does not list it".
Census take_census(std::string vendor, const std::vector<PciDevice>& cards,
                   const std::vector<DeviceReading>& devices, std::string_view source);

// Transfers per second from "16.0 GT/s PCIe", "8 GT/s" or "32GT/s"; nothing for "Unknown".
Figure parse_link_speed(std::string_view text);

// The link and error counts under a PCI device's folder. The link of a sleeping device is not read,
// since that wakes it; an integrated device has none.
void read_pcie(Host& host, const std::string& folder, Measurements& values);

}  // namespace npud
