#include "core/host/thermal.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/host/attributes.h"

namespace npud {
namespace {

constexpr const char* kThermalClass = "/sys/class/thermal/";

// Whole words only ("input" holds "npu"), with or without a number: "npu0_thermal".
bool zone_names(const std::string& type, std::string_view part) {
  return std::ranges::any_of(split_words(type, "-_ ."),
                             [&](std::string_view word) { return word == part || numbered(word, part); });
}

}  // namespace

std::optional<ThermalZone> find_npu_thermal_zone(Host& host) {
  std::optional<ThermalZone> soc;
  std::optional<ThermalZone> cpu;
  for (const std::string& name : entries(host, kThermalClass)) {
    if (!numbered(name, "thermal_zone")) continue;
    const std::string folder = kThermalClass + name;
    const std::string type = lower_case(read_text(host, folder + "/type"));
    if (zone_names(type, "npu")) return ThermalZone{folder, "npu"};
    if (!soc && (zone_names(type, "soc") || zone_names(type, "package"))) soc = {folder, "soc"};
    if (!cpu && zone_names(type, "cpu")) cpu = {folder, "soc"};
  }
  return soc ? soc : cpu;
}

std::string find_soc_thermal_zone(Host& host) {
  for (const std::string& name : entries(host, kThermalClass)) {
    std::string folder = kThermalClass + name;
    if (numbered(name, "thermal_zone") && zone_names(lower_case(read_text(host, folder + "/type")), "soc"))
      return folder;
  }
  return "";
}

void read_thermal_zone(Host& host, const std::optional<ThermalZone>& zone, DeviceReading& device) {
  if (!zone) {
    device.gaps.push_back({"temperature", "no thermal zone names the NPU or the SoC"});
  } else if (const Figure celsius = read_celsius(host, zone->folder + "/temp")) {
    device.values.temperature_celsius[zone->sensor] = *celsius;
  } else {
    device.gaps.push_back(
        {"temperature", zone->folder + "/temp gives no reading", "", false, "readings_missing"});
  }
}

std::vector<std::string> find_cooling_devices(Host& host, const std::string& type_pattern) {
  std::vector<std::string> folders;
  for (const std::string& name : entries(host, kThermalClass)) {
    const std::string folder = kThermalClass + name;
    if (numbered(name, "cooling_device") && matches_glob(type_pattern, read_text(host, folder + "/type"))) {
      folders.push_back(folder);
    }
  }
  return folders;
}

Figure read_cooling_in_force(Host& host, const std::vector<std::string>& folders) {
  Figure in_force;
  for (const std::string& folder : folders) {
    const Figure state = read_figure(host, folder + "/cur_state");
    if (state > 0) return 1;
    if (state) in_force = 0;
  }
  return in_force;
}

}  // namespace npud
