#include "collectors/gaudi/smi_csv.h"

#include <algorithm>

#include "core/base/quantity.h"
#include "core/base/text.h"
#include "core/host/cut_off.h"
#include "core/host/pci.h"

namespace npud::gaudi {
namespace {

struct Column {
  std::string field;
  std::string unit;
};

struct CsvFigure {
  std::string_view key;
  Quantity quantity;
  std::string_view unit;  // Where neither the cell nor its heading has one.
  Figure Measurements::* plain = nullptr;
  Figures Measurements::* labelled = nullptr;
  const char* label = "";
};

constexpr auto kCsvFigures = std::to_array<CsvFigure>({
    {"utilization.aip", Quantity::kRatio, "%", &Measurements::utilization_ratio},
    {"memory.used", Quantity::kBytes, "MiB", &Measurements::memory_used_bytes},
    {"memory.total", Quantity::kBytes, "MiB", &Measurements::memory_total_bytes},
    {"power.draw", Quantity::kWatts, "W", &Measurements::power_watts},
    {"power.max", Quantity::kWatts, "W", &Measurements::power_limit_watts},
    {"clocks.current.soc", Quantity::kHertz, "MHz", &Measurements::frequency_hertz},
    {"clocks.max.soc", Quantity::kHertz, "MHz", &Measurements::frequency_max_hertz},
    {"temperature.aip", Quantity::kCelsius, "C", nullptr, &Measurements::temperature_celsius, "npu"},
    {"ecc.errors.corrected.volatile.total", Quantity::kCount, "", nullptr, &Measurements::ecc_errors,
     "correctable"},
    {"ecc.errors.uncorrected.volatile.total", Quantity::kCount, "", nullptr, &Measurements::ecc_errors,
     "uncorrectable"},
});

constexpr auto kCsvLabels = std::to_array<Field<Identity, std::string>>({
    {"name", &Identity::model},
    {"uuid", &Identity::uuid},
    {"serial", &Identity::serial},
    {"driver_version", &Identity::driver_version},
});

template <typename Table>
const typename Table::value_type* find_field(const Table& table, std::string_view field) {
  const auto* entry = std::ranges::find(table, field, &Table::value_type::key);
  return entry == table.end() ? nullptr : entry;
}

bool is_known(const Column& column) {
  return column.field == "index" || column.field == "module_id" || column.field == "bus_id" ||
         find_field(kCsvFigures, column.field) != nullptr || find_field(kCsvLabels, column.field) != nullptr;
}

std::vector<Column> parse_columns(const std::vector<std::string>& cells) {
  std::vector<Column> columns;
  columns.reserve(cells.size());
  for (const std::string_view cell : cells) {
    const std::string_view unit = after(cell, "[").value_or("");
    columns.push_back(
        {lower_case(trim(cell.substr(0, cell.find('[')))), std::string(unit.substr(0, unit.find(']')))});
  }
  return columns;
}

// Some headings have never been seen. If all the known ones stand where they were asked for, so do
// the others.
void name_unknown_columns(std::vector<Column>& header, const std::vector<Column>& asked) {
  const auto agrees = [](const Column& given, const Column& wanted) {
    return !is_known(given) || given.field == wanted.field;
  };
  if (!std::ranges::equal(header, asked, agrees)) return;
  for (size_t i = 0; i < header.size(); ++i) header[i].field = asked[i].field;
}

// Returns whether the cell held a number or an address, which a line of prose would not.
bool store_cell(const Column& column, std::string_view cell, SmiCard& card) {
  if (column.field == "index") {
    card.index = parse_id(cell);
    return card.index.has_value();
  }
  if (column.field == "bus_id") {
    card.identity.bus_id = normalize_pci_address(cell);
    return !card.identity.bus_id.empty();
  }
  if (column.field == "module_id") card.module_id = parse_id(cell);
  if (const auto* label = find_field(kCsvLabels, column.field))
    card.identity.*label->member = parse_label(cell);
  const auto* figure = find_field(kCsvFigures, column.field);
  if (figure == nullptr) return false;
  const Figure value =
      parse_quantity(cell, figure->quantity, column.unit.empty() ? figure->unit : column.unit);
  if (figure->plain != nullptr) {
    card.values.*figure->plain = value;
  } else {
    set_figure(card.values.*figure->labelled, figure->label, value);
  }
  return value.has_value();
}

std::optional<SmiCard> parse_row(const std::vector<std::string>& cells, const std::vector<Column>& columns) {
  if (cells.size() != columns.size()) return std::nullopt;
  SmiCard card;
  bool is_row = false;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (store_cell(columns[i], cells[i], card) || cells[i] == "N/A") is_row = true;
  }
  return is_row ? std::optional(std::move(card)) : std::nullopt;
}

}  // namespace

std::vector<SmiCard> parse_csv(std::string_view text, std::string_view asked) {
  const std::vector<Column> asked_columns = parse_columns(split_csv(asked));
  std::vector<Column> columns = asked_columns;
  std::vector<SmiCard> cards;
  for (const std::string_view line : split_lines(whole_lines(text))) {
    // Line by line, so that a quote in a warning cannot swallow the rows after it.
    const std::vector<std::string> cells = split_csv(line);
    if (auto header = parse_columns(cells); std::ranges::any_of(header, is_known)) {
      name_unknown_columns(header, asked_columns);
      columns = std::move(header);
    } else if (auto card = parse_row(cells, columns)) {
      cards.push_back(std::move(*card));
    }
  }
  return cards;
}

}  // namespace npud::gaudi
