#include "collectors/rockchip/layer_row.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "core/base/text.h"

// Cells overflow and widths change, so offsets are of no use. Up to the time every cell is one word;
// after it cells can be blank or three words, and are told apart by their form.
namespace npud::rockchip {
namespace {

using Words = std::span<const std::string_view>;

constexpr size_t kLongestCell = 300;
constexpr size_t kMostCellParts = 16;
constexpr size_t kMostTargetsTried = 4;
constexpr size_t kCellsBeforeTarget = 3;
constexpr double kLargestAmount = 1e15;

std::optional<Target> target_named(std::string_view word) {
  if (word == "NPU") return Target::kNpu;
  if (word == "CPU") return Target::kCpu;
  if (word == "GPU") return Target::kGpu;
  return std::nullopt;
}

bool may_name_a_target(std::string_view line) {
  for (size_t at = line.find("PU", 2); at != std::string_view::npos; at = line.find("PU", at + 2)) {
    if (target_named(trim(line.substr(at - 2, 5)))) return true;
  }
  return false;
}

size_t index_of(const Columns& columns, Column column) {
  return static_cast<size_t>(std::ranges::find(columns, column) - columns.begin());
}

bool is_whole_number(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, is_digit);
}

// "a/b/c", each ending in `unit`. Empty if the cell has another form.
std::vector<double> parts_of(std::string_view cell, std::string_view unit = "") {
  std::vector<double> parts;
  for (const std::string_view part : split(cell, '/')) {
    const Figure value =
        part.ends_with(unit) ? parse_amount(part.substr(0, part.size() - unit.size())) : Figure();
    if (!value || parts.size() == kMostCellParts) return {};
    parts.push_back(*value);
  }
  return parts;
}

bool read_shapes(std::string_view cell, std::string& shapes) {
  if (cell.starts_with('(')) shapes = printable(cell, kLongestCell);
  return cell.starts_with('(') || cell.starts_with('\\');
}

bool read_whole_number(std::string_view cell, Figure& figure) {
  if (is_whole_number(cell)) figure = parse_amount(cell);
  return figure.has_value();
}

// False if the cell cannot be of that column.
bool read_leading_cell(Column column, std::string_view cell, Layer& layer) {
  switch (column) {
    case Column::kId: {
      // A quote mark or another writer's text can touch it.
      const auto id = parse_integer(cell.substr(cell.find_last_not_of("0123456789") + 1));
      layer.id = id.value_or(0);
      return id.has_value();
    }
    case Column::kOp: layer.op = printable(cell, kLongestCell); return true;
    case Column::kDataType: layer.data_type = printable(cell, kLongestCell); return true;
    case Column::kInputs: return read_shapes(cell, layer.input_shapes);
    case Column::kOutputs: return read_shapes(cell, layer.output_shapes);
    case Column::kDdrCycles: return read_whole_number(cell, layer.ddr_cycles);
    case Column::kNpuCycles: return read_whole_number(cell, layer.npu_cycles);
    case Column::kTotalCycles: return read_whole_number(cell, layer.total_cycles);
    case Column::kAllCycles: {
      const auto cycles = parts_of(cell);
      if (cycles.size() != 3) return false;
      layer.ddr_cycles = cycles[0];
      layer.npu_cycles = cycles[1];
      layer.total_cycles = cycles[2];
      return true;
    }
    case Column::kTime: {
      Figure microseconds;
      if (read_whole_number(cell, microseconds)) layer.seconds = *microseconds / 1e6;
      return layer.seconds.has_value();
    }
    default: return true;
  }
}

// Names are "<type>:<name in the model>". Any other is what follows the last number.
size_t start_of_name(Words words) {
  const auto typed = std::ranges::find_if(words, [](std::string_view word) {
    return contains(word, ":") && !is_digit(word.front()) && !word.starts_with("Up:");
  });
  if (typed != words.end()) return static_cast<size_t>(typed - words.begin());
  size_t start = words.size();
  while (start > 0 && !is_digit(words[start - 1].front()) && words[start - 1] != "\\" &&
         !words[start - 1].starts_with("Up:"))
    --start;
  return start;
}

// One word for each cell: without the "- Up:0.0%" of a work load.
std::vector<std::string_view> cells_of(Words words) {
  std::vector<std::string_view> cells;
  for (const std::string_view word : words) {
    if (!word.starts_with("Up:")) {
      cells.push_back(word.substr(0, word.find("--Up:")));
    } else if (!cells.empty() && cells.back() == "-") {
      cells.pop_back();
    }
  }
  return cells;
}

bool is_mac_usage(std::string_view cell) {
  return contains(cell, ".") && !parts_of(cell).empty();
}

void read_mac_usage(std::string_view cell, Layer& layer) {
  if (!is_mac_usage(cell)) return;
  const auto cores = parts_of(cell);
  const auto working = std::ranges::count_if(cores, [](double percent) { return percent > 0; });
  const double sum = std::accumulate(cores.begin(), cores.end(), 0.0);
  const double percent = working > 0 ? sum / static_cast<double>(working) : 0;
  if (percent <= 100) layer.mac_utilization_ratio = percent / 100;
}

void read_work_load(std::string_view cell, Layer& layer) {
  auto shares = parts_of(cell, "%");
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);  // 300% in runtime 1.6.
  if (shares.size() < 2 || sum <= 0 || !layer.core_split.empty()) return;
  for (double& share : shares) share /= sum;
  layer.core_split = std::move(shares);
}

// `columns` are those after the time.
void read_trailing_cells(Words words, Columns columns, Layer& layer) {
  const size_t name_at = start_of_name(words);
  const bool has_name = name_at < words.size();
  if (has_name) {
    const std::string_view rest(words[name_at].begin(), words.back().end());
    layer.name = printable(rest.substr(0, rest.find("  ")), kLongestCell);
  }
  std::erase(columns, Column::kName);
  auto cells = cells_of(words.first(name_at));
  const bool none_blank = cells.size() >= columns.size();

  // With no name and too few cells the row was cut short, and its last number is something else.
  const size_t from_end = columns.size() - index_of(columns, Column::kTraffic);
  if (from_end > 0 && from_end <= cells.size() && (has_name || cells.size() + 1 >= columns.size())) {
    if (const Figure kilobytes = parse_amount(cells[cells.size() - from_end]))
      layer.memory_traffic_bytes = *kilobytes * 1024;
  }
  if (layer.target != Target::kNpu) return;

  const size_t mac_at = index_of(columns, Column::kMacUsage);
  const bool has_mac = mac_at < columns.size();
  if (has_mac && none_blank) read_mac_usage(cells[mac_at], layer);
  for (const std::string_view cell : cells) {
    if (has_mac && !none_blank && contains(cell, "/")) read_mac_usage(cell, layer);
    read_work_load(cell, layer);
  }
  // Another cell than this one is blank. The traffic, which has decimals too, would be last.
  if (has_mac && !none_blank && mac_at == 0 && cells.size() > 1 && !layer.mac_utilization_ratio)
    read_mac_usage(cells[0], layer);
}

std::optional<Layer> read_row(Words words, size_t target_at, const Columns& columns) {
  const size_t before = index_of(columns, Column::kTarget);
  const size_t time_at = index_of(columns, Column::kTime);
  if (time_at == columns.size() || before > target_at || before > time_at) return std::nullopt;
  const Words row = words.subspan(target_at - before);
  if (time_at >= row.size()) return std::nullopt;
  Layer layer;
  for (size_t i = 0; i <= time_at; ++i) {
    if (!read_leading_cell(columns[i], row[i], layer)) return std::nullopt;
  }
  layer.target = target_named(words[target_at]).value_or(Target::kNpu);
  layer.fallback =
      layer.target == Target::kCpu && layer.op != "InputOperator" && layer.op != "OutputOperator";
  read_trailing_cells(row.subspan(time_at + 1),
                      Columns(columns.begin() + static_cast<ptrdiff_t>(time_at) + 1, columns.end()), layer);
  return layer;
}

// The header that a row of a known layout must have had. `rest` follows the shapes.
Columns columns_by_form(Words rest, bool after_converter_header) {
  using enum Column;
  Columns columns{kId, kOp, kDataType, kTarget, kInputs, kOutputs};
  size_t time_at = 0;
  if (contains(rest[0], "/")) {
    columns.push_back(kAllCycles);
    time_at = 1;
  } else if (rest.size() > 3 && std::ranges::all_of(rest.first(3), is_whole_number)) {
    for (const Column column : {kDdrCycles, kNpuCycles, kTotalCycles}) columns.push_back(column);
    time_at = 3;
  }
  // In the converter's rows the number after the cycles is the traffic, and only the name follows.
  const Words tail = rest.subspan(time_at + 1);
  if (start_of_name(tail) == 0 || (after_converter_header && is_whole_number(tail[0]))) return {};
  columns.push_back(kTime);
  if (tail[0] == "\\" || is_mac_usage(tail[0])) columns.push_back(kMacUsage);
  columns.push_back(kTraffic);
  return columns;
}

}  // namespace

Figure parse_amount(std::string_view text) {
  const Figure value = !text.empty() && is_digit(text.front()) ? parse_number(text) : Figure();
  return value && *value <= kLargestAmount ? value : Figure();
}

std::optional<Layer> parse_layer_row(std::string_view line, const Columns& header) {
  if (!may_name_a_target(line)) return std::nullopt;
  const auto all_words = split_words(line);
  const Words words(all_words);
  const bool is_converter = !header.empty() && index_of(header, Column::kTime) == header.size();
  size_t tried = 0;
  for (size_t at = kCellsBeforeTarget; at + 3 < words.size() && tried < kMostTargetsTried; ++at) {
    if (!target_named(words[at])) continue;
    ++tried;
    if (auto layer = read_row(words, at, header)) return layer;
    if (at + 4 == words.size()) break;
    if (auto layer = read_row(words, at, columns_by_form(words.subspan(at + 3), is_converter))) return layer;
  }
  return std::nullopt;
}

}  // namespace npud::rockchip
