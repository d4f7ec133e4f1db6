#include "collectors/vivante/discovery.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/host/attributes.h"
#include "core/host/devfreq_node.h"

namespace npud::vivante {
namespace {

constexpr const char* kPlatformDevices = "/sys/bus/platform/devices/";
constexpr const char* kAmlogicControl = "/sys/class/npu/control";

std::string in_driver_folder(const std::string& name) {
  return std::string(kDriverFolder) + "/" + name;
}

std::string find_bound_device(Host& host, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (name == "module") continue;
    const auto status = host.stat(in_driver_folder(name));
    if (status && status->type == FileType::kDirectory) return name;
  }
  return "";
}

void read_cores(Host& host, Galcore& galcore) {
  auto info = host.read(galcore.status_folder + "/info");
  if (!info && !galcore.bound_device.empty()) {
    const std::string folder = in_driver_folder(galcore.bound_device);
    if (auto in_sysfs = host.read(folder + "/info")) {
      info = std::move(in_sysfs);
      galcore.status_folder = folder;
    }
  }
  if (!info) {
    galcore.info_error = info.error();
    return;
  }
  galcore.cores = parse_info(*info);
  if (std::ranges::none_of(galcore.cores, [](const Core& core) { return core.model.has_value(); })) {
    galcore.cores.clear();
    galcore.info_error = Error{ErrorKind::kParse, galcore.status_folder + "/info lists no core"};
  }
}

// On i.MX8M Plus the driver binds to a node that groups its engines, and the NPU has one of its own.
// A part without the NPU lacks that device.
std::string find_vipsi(Host& host) {
  for (const std::string& name : entries(host, kPlatformDevices)) {
    if (name.ends_with(".vipsi")) return name;
  }
  return "";
}

// The driver also serves many chips that have only a GPU, so without `info` it takes other evidence.
bool bound_device_is_npu(Host& host, const std::string& name) {
  if (name.ends_with(".npu") || exists(host, kAmlogicControl)) return true;
  std::vector<std::string> clues = read_board_compatible(host);
  if (!name.empty()) {
    const BusDevice device = read_bus_device(host, in_driver_folder(name));
    clues.insert(clues.end(), device.compatible.begin(), device.compatible.end());
  }
  // Amlogic's GPUs are Arm's, so its galcore is always an NPU.
  return std::ranges::any_of(clues, [](const std::string& clue) {
    return clue.starts_with("amlogic,") || clue.starts_with("st,stm32mp25");
  });
}

std::string read_driver_version(Host& host, const Galcore& galcore) {
  std::string version = parse_version(read_text(host, galcore.status_folder + "/version"));
  if (version.empty()) version = parse_version(read_text(host, std::string(kModuleFolder) + "/version"));
  if (version.empty()) version = parse_version(read_text(host, kAmlogicControl));
  return version;
}

}  // namespace

std::optional<Galcore> find_galcore(Host& host, MaybeError& failure) {
  const auto names = entries(host, kDriverFolder, failure);
  if (names.empty() && !exists(host, kDebugFolder) && !exists(host, kModuleFolder) && !exists(host, kNode)) {
    return std::nullopt;
  }
  Galcore galcore{find_bound_device(host, names)};
  read_cores(host, galcore);
  const bool unbound = galcore.bound_device.empty() && std::ranges::count(names, "bind") > 0;
  if (unbound && galcore.cores.empty()) return std::nullopt;
  return galcore;
}

std::optional<Layout> read_layout(Host& host, const Galcore& galcore, const std::optional<Core>& core) {
  Layout layout{.identity = {.vendor = "vivante", .driver = kDriver},
                .shares_driver = galcore.cores.size() > 1};
  const std::string vipsi = find_vipsi(host);
  if (!vipsi.empty()) {
    layout.identity.bus_id = vipsi;
    layout.device_folder = kPlatformDevices + vipsi;
    layout.shares_driver |= galcore.cores.empty();
  } else if (galcore.cores.size() == 1 || bound_device_is_npu(host, galcore.bound_device)) {
    layout.identity.bus_id = galcore.bound_device;
    if (!galcore.bound_device.empty()) layout.device_folder = in_driver_folder(galcore.bound_device);
  } else if (!core) {
    return std::nullopt;
  }
  if (core) layout.core = core->index;
  for (const Core& other : galcore.cores) {
    if (other.model && other.index != layout.core && !find_npu_core({other}))
      layout.graphics_cores.push_back(other.index);
  }
  if (core && core->model) layout.identity.model = fmt::format("GC{:x}", *core->model);
  layout.identity.driver_version = read_driver_version(host, galcore);
  MaybeError ignored;
  for (const DevfreqNode& node : find_devfreq_nodes(host, ignored)) {
    if (node.device.name == layout.identity.bus_id) layout.devfreq_folder = node.folder;
  }
  layout.thermal_zone = find_npu_thermal_zone(host);
  layout.cooling_devices = find_cooling_devices(host, "thermal-gpufreq-*");
  for (std::string& folder : find_cooling_devices(host, "devfreq-" + layout.identity.bus_id)) {
    layout.cooling_devices.push_back(std::move(folder));
  }
  return layout;
}

Gap explain_unreadable(Host& host, const std::string& figure, const Error& error) {
  if (error.kind == ErrorKind::kPermission) {
    return {figure, error.message, "run as root or with CAP_DAC_READ_SEARCH, as the npud service does", true,
            "debugfs_unreadable"};
  }
  if (error.kind != ErrorKind::kNotFound || !entries(host, "/sys/kernel/debug").empty()) {
    return {figure, error.message};
  }
  const std::string filesystems = read_text(host, "/proc/filesystems");
  if (filesystems.empty() || contains(filesystems, "debugfs")) {
    return {figure, "debugfs is not mounted", "sudo mount -t debugfs none /sys/kernel/debug", false,
            "debugfs_unmounted"};
  }
  return {figure, "the kernel has no debugfs", "use a kernel built with CONFIG_DEBUG_FS"};
}

}  // namespace npud::vivante
