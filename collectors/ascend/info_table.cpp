#include "collectors/ascend/info_table.h"

#include <algorithm>
#include <limits>
#include <map>

#include "core/base/text.h"
#include "core/host/cut_off.h"
#include "core/host/pci.h"

namespace npud::ascend {
namespace {

constexpr size_t kMostChips = 1024;

using Cells = std::vector<std::string_view>;
using Titles = std::vector<std::string>;

Cells cells_of(std::string_view line) {
  line.remove_prefix(1);
  if (line.ends_with('|')) line.remove_suffix(1);
  Cells cells = split(line, '|');
  for (std::string_view& cell : cells) cell = trim(cell);
  return cells;
}

// {"npu util", "hbm-usage"} from "NPU Util(%)  HBM-Usage(MB)".
Titles titles_of(std::string_view cell) {
  Titles titles;
  for (const std::string_view piece : split_words(cell, ")")) {
    titles.push_back(lower_case(trim(piece.substr(0, piece.find('(')))));
  }
  return titles;
}

// The words of a cell, with "a / b" as one however it is spaced.
std::vector<std::string> values_of(std::string_view cell) {
  std::vector<std::string> values;
  for (const std::string_view word : split_words(cell)) {
    if (values.empty() || !(word.starts_with('/') || values.back().ends_with('/'))) values.emplace_back();
    values.back() += word;
  }
  return values;
}

// If a value is missing, those of its shape (number or pair) cannot be told apart, but the rest can.
std::map<std::string, std::string> values_by_title(const Titles& titles, std::string_view cell) {
  const auto values = values_of(cell);
  std::map<std::string, std::string> result;
  const auto match = [&](const Titles& keys, const std::vector<std::string>& texts) {
    if (keys.size() != texts.size()) return false;
    for (size_t i = 0; i < keys.size(); ++i) result[keys[i]] = texts[i];
    return true;
  };
  if (match(titles, values)) return result;
  for (const bool pairs : {false, true}) {
    auto keys = titles;
    auto texts = values;
    std::erase_if(keys, [&](const std::string& key) { return contains(key, "usage") != pairs; });
    std::erase_if(texts, [&](const std::string& text) { return contains(text, "/") != pairs; });
    match(keys, texts);
  }
  return result;
}

Figure parse_amount(std::string_view text) {
  const Figure number = parse_number(text);
  return number >= 0 ? number : std::nullopt;
}

// A failed query prints as 0.
Figure parse_reading(std::string_view text) {
  const Figure number = parse_number(text);
  return number != 0 ? number : std::nullopt;
}

Usage parse_usage(std::string_view text) {
  const auto sides = split_pair(text, '/');
  if (!sides || parse_number(sides->second) == 0) return {};
  return {parse_amount(sides->first), parse_amount(sides->second)};
}

void store_values(const Titles& titles, std::string_view cell, Chip& chip) {
  for (const auto& [title, text] : values_by_title(titles, cell)) {
    if (title.starts_with("power")) chip.watts = parse_reading(text);
    if (title.starts_with("temp")) chip.celsius = parse_reading(text);
    if (title.starts_with("aicore") || title.ends_with("util")) chip.load_percent = parse_number(text);
    if (title.starts_with("hugepages")) chip.hugepages = parse_usage(text);
    if (title.starts_with("memory") || title.starts_with("ddr")) chip.ddr_mib = parse_usage(text);
    if (title.starts_with("hbm")) chip.hbm_mib = parse_usage(text);
  }
}

// Layout D gives the id and the name a cell each; the others share one.
Cells id_words_of(const Cells& cells) {
  Cells words;
  for (size_t i = 0; i + 2 < cells.size(); ++i) {
    for (const std::string_view word : split_words(cells[i])) words.push_back(word);
  }
  return words;
}

class TableReader {
 public:
  void read_line(std::string_view line) {
    if (line.starts_with('+')) {
      awaits_second_row_ = false;
      if (contains(line, "==")) end_card();
      // Dashes part the chips of a card, and open the process table.
      may_end_here_ = table_.lists_processes || contains(line, "==");
    }
    if (!line.starts_with('|')) return;
    may_end_here_ = false;
    const Cells cells = cells_of(line);
    if (table_.lists_processes) {
      read_process(cells);
    } else if (const auto version = after(cells[0], "Version:")) {
      table_.driver_version = trim(*version);
    } else if (contains(lower_case(line), "process id")) {
      table_.lists_processes = true;
      for (const std::string_view cell : cells) process_titles_.push_back(lower_case(cell));
    } else if (cells.size() >= 3) {
      read_row(cells);
    }
  }

  InfoTable finish(std::string_view unfinished_line) {
    if (unfinished_line.starts_with('+') && unfinished_line.ends_with("=+")) {
      read_line(unfinished_line);
    } else if (unfinished_line.starts_with('+') || unfinished_line.starts_with('|')) {
      may_end_here_ = false;
    }
    table_.cut_off = !may_end_here_;
    if (awaits_second_row_) table_.chips.pop_back();
    end_card();
    return std::move(table_);
  }

 private:
  void read_row(const Cells& cells) {
    const std::string_view middle = cells[cells.size() - 2];
    const std::string word = lower_case(middle);
    if (word == "health") {
      first_titles_ = titles_of(cells.back());
    } else if (word == "bus-id") {
      second_titles_ = titles_of(cells.back());
      second_ids_ = lower_case(cells[0]);
      table_.has_chip_ids = !second_ids_.empty();
      table_.has_hbm = contains(cells.back(), "HBM");
    } else if (!second_titles_.empty() && table_.chips.size() < kMostChips) {
      const Cells ids = id_words_of(cells);
      if (is_second_row(ids, word)) {
        read_second_row(ids, middle, cells.back());
      } else {
        read_first_row(ids, middle, cells.back());
      }
    }
  }

  // Position alone cannot tell, since either row may be missing; nor can the ids, since "310" is a name.
  bool is_second_row(const Cells& ids, const std::string& middle) const {
    if (!normalize_pci_address(middle).empty()) return true;
    for (const char* health : {"ok", "warning", "alarm", "critical", "unknown"}) {
      if (middle == health) return false;
    }
    if (ids.size() > 1 && (ids[1] == "310" || (ids[1].size() > 2 && !parse_id(ids[1])))) return false;
    return awaits_second_row_ || middle == "na";
  }

  void read_first_row(const Cells& ids, std::string_view health, std::string_view values) {
    Chip& chip = table_.chips.emplace_back();
    if (!ids.empty()) {
      chip.card = parse_id(ids[0]);
      chip.name = join({ids.begin() + 1, ids.end()}, " ");
    }
    chip.health = health;
    // Only the layouts of cards with several chips have a second id.
    if (!contains(second_ids_, "device") && !contains(second_ids_, "phy")) chip.chip = 0;
    store_values(first_titles_, values, chip);
    awaits_second_row_ = true;
  }

  void read_second_row(const Cells& ids, std::string_view bus, std::string_view values) {
    Chip& chip = std::exchange(awaits_second_row_, false) ? table_.chips.back() : table_.chips.emplace_back();
    if (second_ids_.empty()) chip.chip = 0;
    if (const auto id = ids.empty() ? std::nullopt : parse_id(ids[0])) chip.chip = id;
    if (ids.size() > 1 && contains(second_ids_, "device")) chip.logical_id = parse_id(ids[1]);
    if (ids.size() > 1 && contains(second_ids_, "phy")) chip.physical_id = parse_id(ids[1]);
    chip.bus_id = normalize_pci_address(bus);
    store_values(second_titles_, values, chip);
  }

  // A chip without its first row takes the card from its neighbours, if they are plainly one card.
  void end_card() {
    const size_t start = std::exchange(card_start_, table_.chips.size());
    const Chip* named = nullptr;
    for (size_t i = start; i < table_.chips.size(); ++i) {
      const Chip& chip = table_.chips[i];
      if (i > start && chip.chip <= table_.chips[i - 1].chip) return;
      if (chip.card && named != nullptr && named->card != chip.card) return;
      if (chip.card) named = &chip;
    }
    for (size_t i = start; named != nullptr && i < table_.chips.size(); ++i) {
      Chip& chip = table_.chips[i];
      if (chip.card) continue;
      chip.card = named->card;
      chip.name = named->name;
    }
  }

  void read_process(const Cells& cells) {
    if (const auto card = parse_id(after(cells[0], "No running processes found in NPU").value_or(""))) {
      table_.cards_in_process_table.insert(*card);
      may_end_here_ = !table_.chips.empty() && table_.chips.back().card == card;
    }
    if (cells.size() < process_titles_.size()) return;
    size_t surplus = cells.size() - process_titles_.size();  // A name can hold bars.
    ProcessRow row;
    auto cell = cells.begin();
    for (const std::string& title : process_titles_) {
      const std::string_view text = *cell++;
      if (title == "process id") row.pid = parse_id(text).value_or(0);
      if (title.starts_with("process memory")) row.memory_mib = parse_amount(text);
      if (title == "process name") {
        row.name = text;
        for (; surplus > 0; --surplus) row.name.append("|").append(*cell++);
      }
    }
    const Cells ids = split_words(cells[0]);
    if (!ids.empty()) row.card = parse_id(ids[0]);
    if (ids.size() > 1) row.chip = parse_id(ids[1]);
    if (!contains(process_titles_[0], "chip")) row.chip = 0;
    if (row.card) table_.cards_in_process_table.insert(*row.card);
    if (row.pid > 0) table_.processes.push_back(std::move(row));
  }

  InfoTable table_;
  Titles first_titles_;
  Titles second_titles_;
  std::string second_ids_;  // "chip", "chip device", "chip phy-id" or nothing.
  Titles process_titles_;
  bool awaits_second_row_ = false;
  bool may_end_here_ = false;
  size_t card_start_ = 0;
};

}  // namespace

std::optional<int> parse_id(std::string_view text) {
  const auto number = parse_integer(text);
  if (!number || *number < 0 || *number > std::numeric_limits<int>::max()) return std::nullopt;
  return static_cast<int>(*number);
}

InfoTable parse_info_table(std::string_view text) {
  TableReader reader;
  for (const std::string_view line : split_lines(whole_lines(text))) reader.read_line(trim(line));
  return reader.finish(trim(text.substr(whole_lines(text).size())));
}

}  // namespace npud::ascend
