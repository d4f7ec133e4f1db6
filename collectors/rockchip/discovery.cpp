#include "collectors/rockchip/discovery.h"

#include <algorithm>

#include "collectors/rockchip/parsers.h"
#include "core/base/text.h"
#include "core/host/attributes.h"
#include "core/host/devfreq_node.h"

namespace npud::rockchip {
namespace {

// Device tree devices are named "<address>.<node>". The folder also holds bind, unbind, uevent and module.
bool is_device_name(std::string_view name) {
  const auto address_and_node = split_pair(name, '.');
  return address_and_node && parse_integer(address_and_node->first, 16);
}

bool is_rknpu(const BusDevice& device) {
  if (!device.driver.empty()) return device.driver == kDriver;
  return std::ranges::any_of(device.compatible, [](const auto& name) { return name.ends_with("rknpu"); });
}

// For views of /sys that lack the bus folders, as a container with single mounts has.
std::optional<Location> locate_without_driver_folder(Host& host) {
  const bool has_status = std::ranges::any_of(kStatusFolders, [&](auto path) { return exists(host, path); });
  for (const std::string& name : entries(host, "/sys/class/devfreq")) {
    if (!name.ends_with(".npu")) continue;
    const std::string folder = "/sys/class/devfreq/" + name + "/device";
    const BusDevice device = read_bus_device(host, folder);
    if (is_rknpu(device) || (has_status && device.driver.empty())) return Location{name, folder};
  }
  return has_status ? std::optional(Location{}) : std::nullopt;
}

std::string read_driver_version(Host& host) {
  std::string version = parse_version(read_text(host, "/sys/module/rknpu/version"));
  for (const std::string folder : kStatusFolders) {
    if (version.empty()) version = parse_version(read_text(host, folder + "/version"));
  }
  return version;
}

std::vector<std::string> find_iommus(Host& host, const Location& location) {
  if (std::string name = link_name(host, location.folder + "/iommu"); !name.empty()) return {std::move(name)};
  return parse_iommus(read_text(host, "/proc/interrupts"), location.bus_id);
}

// The device tree holds numbers in 32 bits, the highest byte first.
double read_opp_table_celsius(Host& host, const std::string& property, double fallback) {
  const std::string cell = host.read("/sys/firmware/devicetree/base/npu-opp-table/" + property).value_or("");
  uint32_t millidegrees = 0;
  for (const unsigned char byte : cell) millidegrees = millidegrees << 8U | byte;
  return cell.size() == sizeof millidegrees ? millidegrees / 1000.0 : fallback;
}

}  // namespace

std::optional<Location> locate_npu(Host& host, MaybeError& failure) {
  const auto names = entries(host, kDriverFolder, failure);
  for (const std::string& name : names) {
    const std::string folder = std::string(kDriverFolder) + "/" + name;
    if (is_device_name(name) && !host.stat(folder).failed_with(ErrorKind::kNotFound)) {
      return Location{name, folder};
    }
  }
  return failure ? std::nullopt : locate_without_driver_folder(host);
}

Layout read_layout(Host& host, const Location& location) {
  Layout layout{location};
  BusDevice device;
  if (!location.folder.empty()) {
    device = read_bus_device(host, location.folder);
    layout.has_regulator = exists(host, location.folder + "/of_node/rknpu-supply");
    layout.cooling_devices = find_cooling_devices(host, "devfreq-" + location.bus_id);
    layout.iommus = find_iommus(host, location);
    MaybeError ignored;
    for (const DevfreqNode& node : find_devfreq_nodes(host, ignored)) {
      if (node.device.name == location.bus_id) layout.devfreq_folder = node.folder;
    }
  }
  layout.identity = {.vendor = "rockchip",
                     .model = soc_model(read_board_compatible(host), device.compatible),
                     .driver = "rknpu",
                     .driver_version = read_driver_version(host),
                     .bus_id = location.bus_id};
  layout.thermal_zone = find_npu_thermal_zone(host);
  layout.soc_zone = find_soc_thermal_zone(host);
  // The fallbacks are the RK3588's.
  layout.cap_release_celsius = read_opp_table_celsius(host, "rockchip,high-temp", 85) -
                               read_opp_table_celsius(host, "rockchip,temp-hysteresis", 5);
  layout.nodes = find_drm_nodes(host, kDriver);
  layout.nodes.emplace_back("/dev/rknpu");  // The driver's other build has this instead.
  return layout;
}

}  // namespace npud::rockchip
