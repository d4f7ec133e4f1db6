#include "collectors/accel/discovery.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/host/attributes.h"
#include "core/host/bus_device.h"
#include "core/host/pci.h"

namespace npud::accel {
namespace {

constexpr const char* kRocketFolder = "/sys/bus/platform/drivers/rocket";

// Device tree devices are named "<address>.<node>". A driver's folder also holds bind, uevent and others.
bool is_core_name(std::string_view name) {
  const auto address_and_node = split_pair(name, '.');
  return address_and_node && parse_integer(address_and_node->first, 16);
}

bool is_gone(Host& host, const std::string& path) {
  return host.stat(path).failed_with(ErrorKind::kNotFound);
}

std::vector<std::string> find_cores(Host& host, const std::string& driver_folder, MaybeError& failure) {
  auto names = entries(host, driver_folder, failure);
  std::erase_if(names, [&](const auto& name) {
    return !is_core_name(name) || is_gone(host, driver_folder + "/" + name);
  });
  return names;
}

bool is_claimed_by(const Claims& others, Host& host, const Location& location, const std::string& driver,
                   std::optional<PciId> id) {
  if (!driver.empty()) return others.has_driver(driver);
  if (id) return is_claimed(*id, others.pci_ids);
  return std::ranges::any_of(others.accel_entries, [&](AccelEntryTest is_theirs) {
    return is_theirs(host, kClassFolder + ("/" + location.name));
  });
}

// Rocket's node belongs to a stand-in that no driver binds. The cores are devices of their own.
void look_behind_rocket_stand_in(Host& host, BusDevice& device, Layout& layout) {
  MaybeError ignored;
  const auto cores = find_cores(host, kRocketFolder, ignored);
  const bool is_stand_in = device.name.starts_with("rknn") || (device.name.empty() && !cores.empty());
  if (device.driver != "rocket" && !(device.driver.empty() && is_stand_in)) return;
  device.driver = "rocket";
  if (cores.empty()) return;
  layout.power_folders.clear();
  for (const std::string& core : cores) layout.power_folders.push_back(kRocketFolder + ("/" + core));
  device.name = cores.front();
  device.compatible = read_bus_device(host, layout.power_folders.front()).compatible;
}

void describe_etnaviv(Host& host, Layout& layout) {
  layout.identity.driver = "etnaviv";
  layout.identity.model = etnaviv_model(read_board_compatible(host));
  layout.nodes = find_drm_nodes(host, "etnaviv");
  MaybeError ignored;
  if (!std::ranges::all_of(find_cores(host, kEtnavivFolder, ignored), names_npu_core)) {
    layout.notes.emplace_back("the GPU shares the NPU's node, so processes and memory include graphics");
  }
}

void describe_xdna(Host& host, const std::string& folder, Identity& identity) {
  if (std::string name = read_text(host, folder + "/vbnv"); !name.empty()) identity.model = std::move(name);
  identity.firmware_version = read_text(host, folder + "/fw_version");
}

void name_own_temperature(Layout& layout) {
  HwmonSensor* own = nullptr;
  for (HwmonSensor& sensor : layout.sensors) {
    if (sensor.kind != SensorKind::kTemperature) continue;
    if (sensor.name == "npu") return;
    const bool says_so = sensor.name == "npu_temperature" || sensor.name == "npu_temp" ||
                         (layout.family == Family::kXdna && sensor.name == "temp1");
    if (says_so && own == nullptr) own = &sensor;
  }
  if (own != nullptr) own->name = "npu";
}

}  // namespace

std::vector<Location> locate_devices(Host& host, MaybeError& failure) {
  std::vector<Location> locations;
  for (const std::string& name : entries(host, kClassFolder, failure)) {
    if (!numbered(name, "accel")) continue;
    const std::string entry = kClassFolder + ("/" + name);
    Location location{name, entry + "/device", link_name(host, entry + "/device")};
    if (!location.target.empty() || !is_gone(host, entry)) locations.push_back(std::move(location));
  }
  for (int number = 0; const std::string& core : find_cores(host, kEtnavivFolder, failure)) {
    if (!names_npu_core(core)) continue;
    locations.push_back({"vivante" + std::to_string(number++), kEtnavivFolder + ("/" + core), core});
  }
  return locations;
}

Layout read_layout(Host& host, const Location& location, const Claims& others) {
  Layout layout{.nodes = {"/dev/accel/" + location.name}, .power_folders = {location.folder}};
  BusDevice device = read_bus_device(host, location.folder);
  const auto id = read_pci_id(host, location.folder);
  const std::string address = normalize_pci_address(device.name);
  layout.is_pci = id || !address.empty() || exists(host, location.folder + "/max_link_speed");
  layout.is_foreign = is_claimed_by(others, host, location, device.driver, id);
  if (location.folder.starts_with(kEtnavivFolder)) {
    device = {location.target, "etnaviv-gpu"};
  } else if (!layout.is_pci) {
    look_behind_rocket_stand_in(host, device, layout);
  }
  layout.family = family_of(device.driver, id, device.compatible);
  if (device.driver.empty() && exists(host, location.folder + "/npu_busy_time_us")) {
    layout.family = Family::kIntel;
  }

  layout.identity = {.vendor = maker_of(layout.family, id, device.compatible),
                     .model = model_of(id, device.compatible),
                     .driver = device.driver,
                     .bus_id = address.empty() ? device.name : address};
  if (layout.family == Family::kEtnaviv) describe_etnaviv(host, layout);
  if (layout.family == Family::kXdna) describe_xdna(host, location.folder, layout.identity);
  if (!device.driver.empty()) {
    layout.identity.driver_version = read_text(host, "/sys/module/" + layout.identity.driver + "/version");
  }

  layout.hwmon_names = entries(host, location.folder + "/hwmon");
  layout.sensors = find_hwmon_sensors(host, location.folder);
  name_own_temperature(layout);
  if (!layout.is_part_of_soc()) return layout;

  layout.thermal_zone = find_npu_thermal_zone(host);
  const auto is_pinned = [&](const auto& core) { return read_text(host, core + "/power/control") == "on"; };
  if (std::ranges::any_of(layout.power_folders, is_pinned)) {
    layout.notes.emplace_back("power/control is \"on\", so powered time says nothing about use");
  }
  return layout;
}

}  // namespace npud::accel
