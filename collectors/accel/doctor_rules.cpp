#include "collectors/accel/doctor_rules.h"

#include "collectors/accel/names.h"
#include "core/base/text.h"
#include "core/host/attributes.h"
#include "core/host/pci.h"
#include "core/host/unbound.h"

namespace npud::accel {
namespace {

std::string module_of(Family family) {
  for (const std::string& driver : known_drivers()) {
    if (family_of(driver, std::nullopt, {}) == family) return driver.substr(0, driver.find('-'));
  }
  return "";
}

std::vector<UnboundDevice> find_unbound_npus(Host& host) {
  std::vector<UnboundDevice> found;
  const auto consider = [&](const std::string& name, std::optional<PciId> id,
                            const std::vector<std::string>& compatible) {
    const Family family = family_of("", id, compatible);
    if (family == Family::kOther || (family == Family::kEtnaviv && !names_npu_core(name))) return;
    found.push_back({name, model_of(id, compatible), module_of(family)});
  };
  for (const std::string& address : entries(host, kPciDevicesFolder)) {
    const std::string uevent = read_text(host, kPciDevicesFolder + ("/" + address) + "/uevent");
    if (!contains(uevent, "DRIVER=")) consider(address, parse_pci_id(uevent), {});
  }
  for (const BusDevice& device : find_unbound_platform_devices(host))
    consider(device.name, std::nullopt, device.compatible);
  return found;
}

}  // namespace

DoctorRules doctor_rules() {
  return {.clock_cap_file = "freq/set_max_freq", .find_unbound = find_unbound_npus};
}

}  // namespace npud::accel
