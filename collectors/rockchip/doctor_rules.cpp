#include "collectors/rockchip/doctor_rules.h"

#include <algorithm>

#include "collectors/rockchip/discovery.h"
#include "core/host/attributes.h"
#include "core/host/unbound.h"

namespace npud::rockchip {
namespace {

constexpr auto kSocsWithAnNpu = std::to_array<std::string_view>(
    {"rockchip,rk3588", "rockchip,rk3588s", "rockchip,rk3583", "rockchip,rk3576", "rockchip,rk3566",
     "rockchip,rk3568", "rockchip,rk3562", "rockchip,rv1126b", "rockchip,rv1106"});

// Under either the vendor's driver or the mainline one.
bool has_npu_device(Host& host) {
  MaybeError failure;
  return locate_npu(host, failure) ||
         std::ranges::any_of(entries(host, "/sys/bus/platform/devices"),
                             [](const std::string& name) { return name.ends_with(".npu"); });
}

std::vector<UnboundDevice> find_unbound_npus(Host& host) {
  std::vector<UnboundDevice> found;
  for (const BusDevice& device : find_unbound_platform_devices(host)) {
    const std::string& model = device.compatible.front();
    if (model.starts_with("rockchip,") && model.ends_with("rknpu"))
      found.push_back({device.name, model, "rknpu"});
  }
  const auto board = read_board_compatible(host);
  const auto soc = std::ranges::find_first_of(board, kSocsWithAnNpu);
  if (found.empty() && soc != board.end() && !has_npu_device(host))
    found.push_back({"the SoC's NPU, which the device tree does not enable", *soc, "rknpu"});
  return found;
}

}  // namespace

DoctorRules doctor_rules() {
  return {.find_unbound = find_unbound_npus};
}

}  // namespace npud::rockchip
