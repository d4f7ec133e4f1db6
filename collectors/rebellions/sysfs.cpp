#include "collectors/rebellions/sysfs.h"

#include <algorithm>

#include "collectors/rebellions/fields.h"
#include "core/base/text.h"
#include "core/host/attributes.h"
#include "core/host/bus_device.h"

namespace npud::rebellions {
namespace {

constexpr const char* kAccelClassFolder = "/sys/class/accel";

std::string read_word(Host& host, const std::string& path) {
  return parse_word(read_text(host, path));
}

std::string read_address(Host& host, const std::string& folder) {
  const std::string address = normalize_pci_address(read_bus_device(host, folder + "/device").name);
  return address.empty() ? normalize_pci_address(read_text(host, folder + "/pci_addr")) : address;
}

bool has_driver_files(Host& host, const std::string& folder) {
  return exists(host, folder + "/card_name") && exists(host, folder + "/dram_total");
}

Die read_die(Host& host, const std::string& folder, const std::string& address) {
  Die die{.folder = folder, .driver_status = read_integer(host, folder + "/status")};
  die.reading.identity = {.model = read_word(host, folder + "/card_name"),
                          .driver_version = read_word(host, folder + "/kernel_version"),
                          .firmware_version = read_word(host, folder + "/fw_ver"),
                          .bus_id = address,
                          .serial = read_word(host, folder + "/serial_id"),
                          .uuid = read_word(host, folder + "/unique_id")};
  die.reading.values.memory_used_bytes = read_figure(host, folder + "/dram_used");
  die.reading.values.memory_total_bytes = read_figure(host, folder + "/dram_total");
  return die;
}

void add_accel_device(Host& host, const std::string& entry, const std::vector<PciDevice>& cards,
                      std::vector<Die>& dies) {
  const std::string folder = std::string(kAccelClassFolder) + "/" + entry;
  const bool has_our_files = has_driver_files(host, folder);
  if (!has_our_files && cards.empty() && dies.empty()) return;
  const std::string address = read_address(host, folder);
  const auto has_address = [&](const Die& die) {
    return !address.empty() && die.reading.identity.bus_id == address;
  };
  auto twin = std::ranges::find_if(dies, has_address);
  const bool on_our_card = std::ranges::find(cards, address, &PciDevice::address) != cards.end();
  if (!has_our_files && !on_our_card && twin == dies.end()) return;

  Die die = read_die(host, folder, address);
  die.in_accel_class = true;
  // The number of an accel node says nothing about the vendor's number.
  const std::string name = read_word(host, folder + "/name");
  die.reading.name_is_fallback = !numbered(name, "rbln");
  die.reading.name = die.reading.name_is_fallback ? entry : name;
  die.reading.nodes = {"/dev/accel/" + entry};
  if (twin == dies.end())
    twin = std::ranges::find_if(dies, [&](const Die& other) { return other.reading.name == name; });
  if (twin == dies.end()) {
    dies.push_back(std::move(die));
    return;
  }
  twin->reading.nodes.push_back(die.reading.nodes.front());
  twin->reading.identity.fill_from(die.reading.identity);
  twin->reading.values.fill_from(die.reading.values);
  if (!twin->driver_status && die.driver_status) {
    twin->driver_status = die.driver_status;
    twin->in_accel_class = true;
  }
}

}  // namespace

std::vector<Die> read_dies(Host& host, const std::vector<PciDevice>& cards, MaybeError& failure) {
  std::vector<Die> dies;
  for (const std::string& name : entries(host, kClassFolder, failure)) {
    if (!numbered(name, "rbln") || dies.size() >= kMostDevices) continue;
    const std::string folder = std::string(kClassFolder) + "/" + name;
    dies.push_back(read_die(host, folder, read_address(host, folder)));
    dies.back().reading.name = name;
  }
  for (const std::string& name : entries(host, kAccelClassFolder)) {
    if (numbered(name, "accel") && dies.size() < kMostDevices) add_accel_device(host, name, cards, dies);
  }
  return dies;
}

bool is_own_accel_entry(Host& host, const std::string& entry) {
  if (has_driver_files(host, entry)) return true;
  const std::string address = read_address(host, entry);
  if (address.empty()) return false;
  const auto id = read_pci_id(host, std::string(kPciDevicesFolder) + "/" + address);
  if (id && id->vendor == kPciVendorId) return true;
  return std::ranges::any_of(entries(host, kClassFolder), [&](const std::string& name) {
    return numbered(name, "rbln") && read_address(host, kClassFolder + ("/" + name)) == address;
  });
}

std::vector<std::string> find_group_nodes(Host& host) {
  std::vector<std::string> nodes;
  for (const std::string& name : entries(host, "/dev")) {
    if (numbered(name, "rsd")) nodes.push_back("/dev/" + name);
  }
  return nodes;
}

}  // namespace npud::rebellions
