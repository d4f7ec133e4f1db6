#include "collectors/gaudi/sysfs.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/host/attributes.h"
#include "core/host/bus_device.h"
#include "core/host/pci.h"

namespace npud::gaudi {
namespace {

std::string first_text(Host& host, std::initializer_list<std::string> paths) {
  for (const std::string& path : paths) {
    if (std::string text = read_text(host, path); !text.empty()) return text;
  }
  return "";
}

SysfsCard read_card(Host& host, int index, const std::string& folder, const std::string& pci_folder,
                    const std::string& node) {
  SysfsCard card{index, folder, pci_folder, {node}};
  Identity& identity = card.identity;
  identity.bus_id = normalize_pci_address(read_text(host, folder + "/pci_addr"));
  if (identity.bus_id.empty())
    identity.bus_id = normalize_pci_address(read_bus_device(host, pci_folder).name);
  if (!identity.bus_id.empty() && !exists(host, pci_folder)) {
    card.pci_folder = std::string(kPciDevicesFolder) + "/" + identity.bus_id;
  }
  identity.model = read_text(host, folder + "/device_type");
  identity.driver_version =
      first_text(host, {std::string(kModuleFolder) + "/version", folder + "/driver_ver"});
  identity.firmware_version =
      first_text(host, {folder + "/fw_os_ver", folder + "/cpucp_ver", folder + "/armcp_ver"});
  card.status = read_status(host, card);
  card.resets = read_figure(host, folder + "/hard_reset_cnt");
  if (card.resets) *card.resets += read_figure(host, folder + "/soft_reset_cnt").value_or(0);
  return card;
}

}  // namespace

bool is_own_accel_entry(Host& host, const std::string& entry) {
  const std::string folder = entry + "/device";
  if (const auto vendor = read_integer(host, folder + "/vendor", 16)) return *vendor == kPciVendorId;
  const std::string driver = read_bus_device(host, folder).driver;
  if (!driver.empty()) return driver == kDriver;
  const std::string type = read_text(host, folder + "/device_type");
  return type.starts_with("GAUDI") || type.starts_with("GOYA");
}

std::vector<SysfsCard> read_sysfs_cards(Host& host, MaybeError& failure) {
  std::vector<SysfsCard> cards;
  for (const std::string& name : entries(host, kAccelClass, failure)) {
    const auto index = numbered(name, "accel");
    const std::string entry = std::string(kAccelClass) + "/" + name;
    if (index && is_own_accel_entry(host, entry))
      cards.push_back(read_card(host, *index, entry + "/device", entry + "/device", "/dev/accel/" + name));
  }
  for (const std::string& name : entries(host, kOldClass, failure)) {
    const auto index = numbered(name, "hl");
    if (!index) continue;
    const std::string folder = std::string(kOldClass) + "/" + name;
    SysfsCard card = read_card(host, *index, folder, folder + "/device", "/dev/" + name);
    const auto twin = std::ranges::find_if(cards, [&](const SysfsCard& other) {
      return !card.identity.bus_id.empty() && other.identity.bus_id == card.identity.bus_id;
    });
    if (twin == cards.end()) {
      cards.push_back(std::move(card));
      continue;
    }
    card.nodes.push_back(twin->nodes.front());
    if (twin->status.empty()) {
      *twin = std::move(card);
    } else {
      twin->nodes = card.nodes;
    }
  }
  return cards;
}

std::vector<std::string> nodes_by_index(Host& host, int index) {
  const std::string accel = "/accel" + std::to_string(index);
  const std::string old = "/hl" + std::to_string(index);
  std::vector<std::string> nodes;
  if (!exists(host, kAccelClass + accel)) nodes.push_back("/dev/accel" + accel);
  if (!exists(host, kOldClass + old)) nodes.push_back("/dev" + old);
  return nodes;
}

std::string read_status(Host& host, const SysfsCard& card) {
  return read_text(host, card.folder + "/status");
}

}  // namespace npud::gaudi
