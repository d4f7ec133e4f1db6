#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/host/pci.h"

// What drivers, PCI ids and device tree strings say about a device.
namespace npud::accel {

enum class Family { kIntel, kXdna, kQaic, kRocket, kEthosu, kEtnaviv, kOther };

// Those that have a Family, as sysfs names them.
std::vector<std::string> known_drivers();

// By the driver, and by the hardware only where the driver cannot be told.
Family family_of(std::string_view driver, std::optional<PciId> id,
                 const std::vector<std::string>& compatible);

std::string maker_of(Family family, std::optional<PciId> id, const std::vector<std::string>& compatible);
// A product's name, else its PCI id or compatible string; empty if there is neither.
std::string model_of(std::optional<PciId> id, const std::vector<std::string>& compatible);

// Etnaviv's GPU and NPU cores share one compatible string, so only the node's name tells them apart.
bool names_npu_core(std::string_view bus_id);
std::string etnaviv_model(const std::vector<std::string>& board_compatible);

}  // namespace npud::accel
