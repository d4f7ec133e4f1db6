#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/model/device.h"

// What hl-smi's CSV and its table have in common.
namespace npud::gaudi {

struct SmiCard {
  std::optional<int> index;
  std::optional<int> module_id;
  Identity identity;
  Measurements values;          // Utilization is as printed, and can exceed 1.
  Figure uncorrectable_events;  // Newer tables count more than ECC errors here.
  std::vector<ProcessUse> processes;
};

// An index, a module id or a pid.
std::optional<int> parse_id(std::string_view text);
// Empty for "N/A".
std::string parse_label(std::string_view text);

// By PCI address where both have one, since the index can change; else by index.
bool same_card(const SmiCard& left, const SmiCard& right);

}  // namespace npud::gaudi
