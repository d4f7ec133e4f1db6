#pragma once

#include "core/model/profile.h"

// The header and the rows of RKNN's layer table, behind any prefix.
namespace npud::rockchip {

enum class Column {
  kUnknown,
  kId,
  kOp,
  kDataType,
  kTarget,
  kInputs,
  kOutputs,
  kDdrCycles,
  kNpuCycles,
  kTotalCycles,
  kAllCycles,
  kTime,
  kMacUsage,
  kWorkLoad,
  kTraffic,
  kName
};
using Columns = std::vector<Column>;

// Nothing for the headers of the ranking and tensor tables.
std::optional<Columns> parse_layer_header(std::string_view line);

// A row that the header does not fit, or that has none, is read by its form. One with no time is no layer.
std::optional<Layer> parse_layer_row(std::string_view line, const Columns& header);

// A number that is neither negative nor so large that sums of it could overflow.
Figure parse_amount(std::string_view text);

}  // namespace npud::rockchip
