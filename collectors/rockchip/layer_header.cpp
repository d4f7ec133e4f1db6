#include <algorithm>

#include "collectors/rockchip/layer_row.h"
#include "core/base/text.h"

namespace npud::rockchip {
namespace {

constexpr size_t kMostColumns = 64;

// By how a title starts, once its words are joined.
constexpr auto kColumnTitles = std::to_array<std::pair<std::string_view, Column>>({
    {"OpType", Column::kOp},
    {"DataType", Column::kDataType},
    {"Target", Column::kTarget},
    {"InputShape", Column::kInputs},
    {"OutputShape", Column::kOutputs},
    {"DDRCycles", Column::kDdrCycles},
    {"NPUCycles", Column::kNpuCycles},
    {"TotalCycles", Column::kTotalCycles},
    {"MaxCycles", Column::kTotalCycles},
    {"Cycles(DDR/NPU/Total)", Column::kAllCycles},
    {"Time(us)", Column::kTime},
    {"MacUsage", Column::kMacUsage},
    {"WorkLoad", Column::kWorkLoad},
    {"RW(KB)", Column::kTraffic},
    {"FullName", Column::kName},
});

Column column_titled(std::string_view title) {
  for (const auto& [start, column] : kColumnTitles) {
    if (title.starts_with(start)) return column;
  }
  return Column::kUnknown;
}

bool is_one_title(std::string_view first, std::string_view second, bool padded) {
  if (column_titled(first) != Column::kUnknown) return false;
  if (second == "Cycles" || second == "Number" || second == "Size") return true;
  return padded && second.data() == first.data() + first.size() + 1 &&
         column_titled(second) == Column::kUnknown;
}

}  // namespace

std::optional<Columns> parse_layer_header(std::string_view line) {
  const size_t start = line.find("OpType");
  if (start == std::string_view::npos || !trim(line.substr(0, start)).ends_with("ID")) return std::nullopt;
  line = trim(line.substr(start));
  const bool padded = contains(line, "  ");  // A web page collapses the blanks.
  const auto words = split_words(line);
  Columns columns{Column::kId};
  for (size_t i = 0; i < words.size() && columns.size() < kMostColumns; ++i) {
    std::string title(words[i]);
    for (; i + 1 < words.size() && is_one_title(words[i], words[i + 1], padded); ++i) title += words[i + 1];
    columns.push_back(column_titled(title));
    if (columns.back() == Column::kName) break;
  }
  if (std::ranges::count(columns, Column::kTarget) != 1) return std::nullopt;
  return columns;
}

}  // namespace npud::rockchip
