#include "core/host/bus_device.h"

#include "core/base/text.h"
#include "core/host/attributes.h"

namespace npud {

BusDevice read_bus_device(Host& host, const std::string& folder) {
  BusDevice device{link_name(host, folder), link_name(host, folder + "/driver"),
                   read_string_list(host, folder + "/of_node/compatible")};
  const bool has_of_node = !device.compatible.empty();
  const std::string uevent = read_text(host, folder + "/uevent");
  for (const std::string_view line : split_lines(uevent)) {
    const auto pair = split_pair(line, '=');
    if (!pair) continue;
    const auto [key, value] = *pair;
    if (key == "DRIVER" && device.driver.empty()) device.driver = value;
    if (key == "PCI_SLOT_NAME") device.name = lower_case(value);
    if (!has_of_node && numbered(key, "OF_COMPATIBLE_")) device.compatible.emplace_back(value);
  }
  return device;
}

std::vector<std::string> read_string_list(Host& host, const std::string& path) {
  const std::string content = read_text(host, path);
  const auto strings = split_words(content, std::string_view("\0", 1));
  return {strings.begin(), strings.end()};
}

std::vector<std::string> read_board_compatible(Host& host) {
  // /proc/device-tree is an absolute link to the first path, and so can lead out of --path.rootfs.
  auto compatible = read_string_list(host, "/sys/firmware/devicetree/base/compatible");
  return compatible.empty() ? read_string_list(host, "/proc/device-tree/compatible") : compatible;
}

std::vector<std::string> find_drm_nodes(Host& host, const std::string& driver_or_name) {
  std::vector<std::string> nodes;
  for (const std::string& name : entries(host, "/sys/class/drm")) {
    if (!numbered(name, "card") && !numbered(name, "renderD")) continue;
    const std::string device = "/sys/class/drm/" + name + "/device";
    if (link_name(host, device + "/driver") == driver_or_name || link_name(host, device) == driver_or_name) {
      nodes.push_back("/dev/dri/" + name);
    }
  }
  return nodes;
}

Health RuntimePower::health() const {
  if (status == "error") return {HealthState::kFailed, "runtime power management reports an error"};
  return {HealthState::kOk};
}

RuntimePower read_runtime_power(Host& host, const std::string& folder) {
  RuntimePower power{read_text(host, folder + "/power/runtime_status")};
  if (power.status == "unsupported") return power;
  if (auto milliseconds = read_integer(host, folder + "/power/runtime_active_time")) {
    // Kernels such as 4.19 print 32 signed bits, which go negative after 24.8 days.
    if (*milliseconds < 0) *milliseconds += int64_t{1} << 32U;
    if (*milliseconds >= 0) power.active_seconds = static_cast<double>(*milliseconds) / 1000;
  }
  return power;
}

}  // namespace npud
