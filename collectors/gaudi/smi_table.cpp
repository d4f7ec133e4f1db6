#include "collectors/gaudi/smi_table.h"

#include <algorithm>

#include "core/base/quantity.h"
#include "core/base/text.h"
#include "core/host/cut_off.h"
#include "core/host/pci.h"

// Long figures push the bars out of line, so nothing here goes by offset.
namespace npud::gaudi {
namespace {

using Cells = std::vector<std::string_view>;

// "96W / 600W", "96W/600W" and "96 W / 600 W" are two words each, and "N/A" is one.
std::vector<std::string> figure_words(std::string_view cell) {
  std::vector<std::string> words;
  for (const std::string_view word : split_words(cell, " \t/")) {
    const bool has_digit = std::ranges::any_of(word, is_digit);
    const bool is_unit = !has_digit && word != "N" && !words.empty() && is_digit(words.back().back());
    if (is_unit || (word == "A" && !words.empty() && words.back() == "N")) {
      words.back() += word;
    } else {
      words.emplace_back(word);
    }
  }
  return words;
}

// | 0  HL-225  N/A | 0000:9a:00.0  N/A | 0 |
std::optional<SmiCard> parse_first_line(const Cells& cells, bool counts_ecc) {
  const auto names = split_words(cells[0]);
  const auto bus = split_words(cells[1]);
  if (names.empty() || bus.empty()) return std::nullopt;
  SmiCard card{.index = parse_id(names[0])};
  card.identity.bus_id = normalize_pci_address(bus[0]);
  if (!card.index && card.identity.bus_id.empty()) return std::nullopt;
  if (names.size() > 2) card.identity.model = parse_label(join({names.begin() + 1, names.end() - 1}, " "));
  const Figure count = parse_quantity(cells[2], Quantity::kCount);
  if (counts_ecc) {
    set_figure(card.values.ecc_errors, "uncorrectable", count);
  } else {
    card.uncorrectable_events = count;
  }
  return card;
}

// | N/A  22C  P0  96W / 600W | 768MiB / 98304MiB | 0%  0% |
void parse_second_line(const Cells& cells, Measurements& values) {
  if (const auto words = figure_words(cells[0]); words.size() >= 4) {
    set_figure(values.temperature_celsius, "npu", parse_quantity(words[1], Quantity::kCelsius));
    values.power_watts = parse_quantity(words[words.size() - 2], Quantity::kWatts, "W");
    values.power_limit_watts = parse_quantity(words.back(), Quantity::kWatts, "W");
  }
  if (const auto words = figure_words(cells[1]); words.size() == 2) {
    values.memory_used_bytes = parse_quantity(words[0], Quantity::kBytes, "MiB");
    values.memory_total_bytes = parse_quantity(words[1], Quantity::kBytes, "MiB");
  }
  // A second percentage is the memory's.
  if (const auto words = figure_words(cells[2]); !words.empty()) {
    values.utilization_ratio = parse_quantity(words[0], Quantity::kRatio);
  }
}

// | 7  107684  C  name, perhaps with blanks  16770MiB
void parse_process_line(std::string_view line, SmiTable& table) {
  const auto words = split_words(line, " \t|");
  if (words.size() < 4) return;
  const auto index = parse_id(words[0]);
  const auto pid = parse_id(words[1]);
  if (!pid || *pid == 0) return;
  const auto card = std::ranges::find(table.cards, index, &SmiCard::index);
  auto& processes = index && card != table.cards.end() ? card->processes : table.unattributed;
  processes.push_back({*pid, parse_label(join({words.begin() + 3, words.end() - 1}, " ")),
                       parse_quantity(words.back(), Quantity::kBytes, "MiB")});
}

}  // namespace

SmiTable parse_table(std::string_view text) {
  SmiTable table;
  std::string driver_version;
  bool counts_ecc = false;
  bool in_processes = false;
  bool awaits_second_line = false;
  for (const std::string_view padded : split_lines(whole_lines(text))) {
    const std::string_view line = trim(padded);
    const Cells cells = split_words(line, "|");
    if (!line.starts_with('|') || cells.empty()) continue;
    const bool follows_card = std::exchange(awaits_second_line, false);
    if (in_processes) {
      parse_process_line(line, table);
    } else if (contains(line, "Processes:")) {
      in_processes = true;
    } else if (trim(cells[0]).starts_with("Driver Version:")) {  // Not the "Nic Driver Version".
      driver_version = parse_label(after(cells[0], ":").value_or(""));
    } else if (contains(line, "Uncorr. ECC")) {
      counts_ecc = true;
    } else if (cells.size() < 3) {
      continue;
    } else if (follows_card && !contains(cells[1], ":")) {
      parse_second_line(cells, table.cards.back().values);
    } else if (auto card = parse_first_line(cells, counts_ecc)) {
      card->identity.driver_version = driver_version;
      table.cards.push_back(std::move(*card));
      awaits_second_line = true;
    }
  }
  table.cut_off = !contains(after(text, "Processes:").value_or(""), "+==");
  return table;
}

}  // namespace npud::gaudi
