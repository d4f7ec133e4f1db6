#include "tests/sim/kernel.h"

#include <algorithm>

#include "core/base/text.h"

namespace npud::sim {
namespace {

constexpr int64_t kHertzPerMegahertz = 1'000'000;

std::string string_list(const std::vector<std::string>& strings) {
  return join(strings, std::string_view("\0", 1)) + '\0';
}

// As drivers/devfreq/devfreq.c prints it: cells of ten characters, with nothing between them.
std::string trans_stat(const Moment& moment, const Devfreq& node) {
  std::string text = "     From  :   To\n           :";
  for (const int64_t step : node.steps_mhz) text += fmt::format("{:10}", step * kHertzPerMegahertz);
  text += "   time(ms)\n";
  for (const int64_t from : node.steps_mhz) {
    const bool current = from == node.current_mhz;
    text += fmt::format("{}{:10}:", current ? '*' : ' ', from * kHertzPerMegahertz);
    for (const int64_t to : node.steps_mhz)
      text += fmt::format("{:10}", !current && to == node.current_mhz ? 2 : 0);
    text += fmt::format("{:10}\n", current ? moment.count(990) : from);
  }
  return text + fmt::format("Total transition : {}\n", 2 * (node.steps_mhz.size() - 1));
}

}  // namespace

std::string add_platform_device(Tree& tree, const std::string& name, const std::string& driver,
                                const std::vector<std::string>& compatible) {
  std::string folder = "/sys/devices/platform/" + name;
  tree.link("/sys/bus/platform/devices/" + name, folder);
  tree.file(folder + "/uevent",
            (driver.empty() ? "" : "DRIVER=" + driver + "\n") + "MODALIAS=platform:" + name + "\n");
  if (!compatible.empty()) {
    const std::string node = "/sys/firmware/devicetree/base/" + name;
    tree.file(node + "/compatible", string_list(compatible));
    tree.link(folder + "/of_node", node);
  }
  if (!driver.empty()) {
    const std::string driver_folder = "/sys/bus/platform/drivers/" + driver;
    for (const char* control : {"/bind", "/unbind", "/uevent"}) tree.file(driver_folder + control, "");
    tree.link(driver_folder + "/" + name, folder);
    tree.link(folder + "/driver", driver_folder);
  }
  return folder;
}

std::string add_pci_device(Tree& tree, const std::string& address, int vendor_id, int device_id,
                           const std::string& driver) {
  std::string folder = "/sys/devices/pci" + address.substr(0, 7) + "/" + address;
  tree.link("/sys/bus/pci/devices/" + address, folder);
  tree.value(folder + "/vendor", fmt::format("{:#06x}", vendor_id));
  tree.value(folder + "/device", fmt::format("{:#06x}", device_id));
  tree.value(folder + "/class", "0x120000");
  tree.value(folder + "/uevent",
             fmt::format("{}PCI_CLASS=120000\nPCI_ID={:04X}:{:04X}\nPCI_SLOT_NAME={}",
                         driver.empty() ? "" : "DRIVER=" + driver + "\n", vendor_id, device_id, address));
  for (const char* which : {"/current", "/max"}) {
    tree.value(folder + which + "_link_speed", "16.0 GT/s PCIe");
    tree.value(folder + which + "_link_width", 16);
  }
  tree.value(folder + "/aer_dev_correctable", "RxErr 0\nBadTLP 0\nTOTAL_ERR_COR 0");
  tree.value(folder + "/aer_dev_nonfatal", "DLP 0\nTOTAL_ERR_NONFATAL 0");
  tree.value(folder + "/aer_dev_fatal", "DLP 0\nTOTAL_ERR_FATAL 0");
  if (!driver.empty()) {
    tree.link("/sys/bus/pci/drivers/" + driver + "/" + address, folder);
    tree.link(folder + "/driver", "/sys/bus/pci/drivers/" + driver);
  }
  return folder;
}

std::string add_class_device(Tree& tree, const std::string& class_name, const std::string& name,
                             const std::string& device) {
  std::string folder = device + "/" + class_name + "/" + name;
  tree.link(folder + "/device", device);
  tree.link("/sys/class/" + class_name + "/" + name, folder);
  return folder;
}

void add_board(Tree& tree, const std::vector<std::string>& compatible) {
  tree.file("/sys/firmware/devicetree/base/compatible", string_list(compatible));
  tree.link("/proc/device-tree", "/sys/firmware/devicetree/base");
}

void add_runtime_power(Tree& tree, const std::string& device, const std::string& status, int64_t active_ms) {
  tree.value(device + "/power/control", "auto");
  tree.value(device + "/power/runtime_status", status);
  tree.value(device + "/power/runtime_active_time", active_ms);
}

void add_thermal_zone(Tree& tree, int number, const std::string& type, int millidegrees) {
  const std::string name = fmt::format("thermal_zone{}", number);
  const std::string folder = "/sys/devices/virtual/thermal/" + name;
  tree.value(folder + "/type", type);
  tree.value(folder + "/temp", millidegrees);
  tree.link("/sys/class/thermal/" + name, folder);
}

void add_cooling_device(Tree& tree, int number, const std::string& type, int state) {
  const std::string name = fmt::format("cooling_device{}", number);
  const std::string folder = "/sys/devices/virtual/thermal/" + name;
  tree.value(folder + "/type", type);
  tree.value(folder + "/cur_state", state);
  tree.link("/sys/class/thermal/" + name, folder);
}

std::string add_devfreq(Tree& tree, const Moment& moment, const std::string& device, const Devfreq& node) {
  const std::string name(base_name(device));
  std::string folder = add_class_device(tree, "devfreq", name, device);
  const auto [lowest, highest] = std::ranges::minmax(node.steps_mhz);
  std::vector<std::string> steps;
  steps.reserve(node.steps_mhz.size());
  for (const int64_t step : node.steps_mhz) steps.push_back(std::to_string(step * kHertzPerMegahertz));

  tree.value(folder + "/name", name);
  tree.value(folder + "/governor", node.governor);
  tree.value(folder + "/available_frequencies", join(steps, " "));
  tree.value(folder + "/cur_freq", node.current_mhz * kHertzPerMegahertz);
  tree.value(folder + "/min_freq", lowest * kHertzPerMegahertz);
  tree.value(folder + "/max_freq", (node.limit_mhz == 0 ? highest : node.limit_mhz) * kHertzPerMegahertz);
  tree.file(folder + "/trans_stat", trans_stat(moment, node));
  if (node.load_percent >= 0) {
    tree.value(folder + "/load",
               fmt::format("{}@{}Hz", node.load_percent, node.current_mhz * kHertzPerMegahertz));
  }
  return folder;
}

}  // namespace npud::sim
