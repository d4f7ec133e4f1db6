#include "collectors/accel/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace npud::accel {
namespace {

struct KnownDriver {
  std::string_view name;
  Family family;
  std::string_view maker;
};

constexpr auto kKnownDrivers = std::to_array<KnownDriver>({
    {"intel_vpu", Family::kIntel, "intel"},
    {"amdxdna", Family::kXdna, "amd"},
    {"qaic", Family::kQaic, "qualcomm"},
    {"rocket", Family::kRocket, "rockchip"},
    {"ethosu", Family::kEthosu, "arm"},
    {"etnaviv-gpu", Family::kEtnaviv, "vivante"},
});

struct PciMaker {
  int64_t vendor;
  std::string_view name;
};

constexpr auto kPciMakers = std::to_array<PciMaker>({
    {0x1002, "amd"},
    {0x1022, "amd"},
    {0x10de, "nvidia"},
    {0x10ee, "xilinx"},
    {0x13b5, "arm"},
    {0x14c3, "mediatek"},
    {0x17cb, "qualcomm"},
    {0x1d87, "rockchip"},
    {0x1e52, "tenstorrent"},
    {0x1e60, "hailo"},
    {0x8086, "intel"},
});

struct PciProduct {
  PciId id;
  Family family;
  std::string_view model;
};

constexpr auto kPciProducts = std::to_array<PciProduct>({
    {{0x8086, 0x7d1d}, Family::kIntel, "Meteor Lake NPU"},
    {{0x8086, 0xad1d}, Family::kIntel, "Arrow Lake NPU"},
    {{0x8086, 0x643e}, Family::kIntel, "Lunar Lake NPU"},
    {{0x8086, 0xb03e}, Family::kIntel, "Panther Lake NPU"},
    {{0x8086, 0xfd3e}, Family::kIntel, "Wildcat Lake NPU"},
    {{0x8086, 0xd71d}, Family::kIntel, "Nova Lake NPU"},
    {{0x1022, 0x1502}, Family::kXdna, "Ryzen AI NPU"},
    {{0x1022, 0x17f0}, Family::kXdna, "Ryzen AI NPU"},
    {{0x17cb, 0xa080}, Family::kQaic, "Cloud AI 80"},
    {{0x17cb, 0xa100}, Family::kQaic, "Cloud AI 100"},
    {{0x17cb, 0xa110}, Family::kQaic, "Cloud AI 200"},
});

struct TreeProduct {
  std::string_view compatible;
  Family family;
  std::string_view model;
};

constexpr auto kTreeProducts = std::to_array<TreeProduct>({
    {"rockchip,rk3588-rknn-core", Family::kRocket, "RK3588"},
    {"arm,ethos-u65", Family::kEthosu, "Ethos-U65"},
    {"arm,ethos-u85", Family::kEthosu, "Ethos-U85"},
});

const PciProduct* find_product(std::optional<PciId> id) {
  for (const PciProduct& product : kPciProducts) {
    if (id && product.id.vendor == id->vendor && product.id.device == id->device) return &product;
  }
  return nullptr;
}

const TreeProduct* find_product(const std::vector<std::string>& compatible) {
  for (const TreeProduct& product : kTreeProducts) {
    if (std::ranges::count(compatible, product.compatible) > 0) return &product;
  }
  return nullptr;
}

}  // namespace

std::vector<std::string> known_drivers() {
  std::vector<std::string> names;
  names.reserve(kKnownDrivers.size());
  for (const KnownDriver& driver : kKnownDrivers) names.emplace_back(driver.name);
  return names;
}

Family family_of(std::string_view driver, std::optional<PciId> id,
                 const std::vector<std::string>& compatible) {
  if (!driver.empty()) {
    const auto* known = std::ranges::find(kKnownDrivers, driver, &KnownDriver::name);
    return known == kKnownDrivers.end() ? Family::kOther : known->family;
  }
  if (const auto* product = find_product(id)) return product->family;
  if (const auto* product = find_product(compatible)) return product->family;
  return Family::kOther;
}

std::string maker_of(Family family, std::optional<PciId> id, const std::vector<std::string>& compatible) {
  for (const KnownDriver& driver : kKnownDrivers) {
    if (driver.family == family) return std::string(driver.maker);
  }
  for (const PciMaker& maker : kPciMakers) {
    if (id && maker.vendor == id->vendor) return std::string(maker.name);
  }
  const auto prefix = compatible.empty() ? std::nullopt : split_pair(compatible.front(), ',');
  if (!prefix || prefix->first.empty()) return "unknown";
  if (prefix->first == "qcom") return "qualcomm";
  return prefix->first == "fsl" ? "nxp" : lower_case(prefix->first);
}

std::string model_of(std::optional<PciId> id, const std::vector<std::string>& compatible) {
  if (const auto* product = find_product(id)) return std::string(product->model);
  if (const auto* product = find_product(compatible)) return std::string(product->model);
  if (id && id->device != 0) return fmt::format("{:04x}:{:04x}", id->vendor, id->device);
  if (compatible.empty()) return "";
  return std::string(after(compatible.front(), ",").value_or(compatible.front()));
}

bool names_npu_core(std::string_view bus_id) {
  return std::ranges::any_of(split_words(bus_id, ".:-_@"), [](std::string_view word) {
    return word == "npu" || word == "vipsi" || numbered(word, "npu");
  });
}

std::string etnaviv_model(const std::vector<std::string>& board_compatible) {
  for (const std::string& name : board_compatible) {
    if (name == "fsl,imx8mp") return "i.MX8M Plus";
    if (name == "amlogic,a311d") return "A311D";
  }
  return "Vivante NPU";
}

}  // namespace npud::accel
