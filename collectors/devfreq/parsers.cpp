#include "collectors/devfreq/parsers.h"

#include <vector>

#include "core/base/text.h"

namespace npud::devfreq {
namespace {

constexpr size_t kCellWidth = 10;

// Cells have no separator, so after 11.6 days the time touches the last count.
std::optional<int64_t> time_in_row(std::string_view cells, size_t state_count) {
  const size_t time_start = state_count * kCellWidth;
  if (cells.size() >= time_start + kCellWidth) return parse_integer(cells.substr(time_start));
  const auto words = split_words(cells);  // The first kernels had narrower cells.
  return words.size() == state_count + 1 ? parse_integer(words.back()) : std::nullopt;
}

}  // namespace

TransitionTable parse_trans_stat(std::string_view text) {
  TransitionTable table;
  std::vector<std::pair<int64_t, std::string_view>> rows;
  // The header's frequencies run together from 1 GHz up, so they are taken from the row labels.
  for (const std::string_view line : split_lines(text)) {
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos) continue;
    std::string_view label = trim(line.substr(0, colon));
    const bool starred = label.starts_with('*');
    if (starred) label.remove_prefix(1);
    if (const auto hertz = parse_integer(label)) {
      rows.emplace_back(*hertz, line.substr(colon + 1));
      if (starred) table.starred_hertz = hertz;
    } else if (label == "Total transition") {
      table.transitions = parse_integer(line.substr(colon + 1));
    }
  }
  // Without the last line the row count, and with it the place of the time, is in doubt.
  if (!table.transitions || *table.transitions < 0) return {};
  for (const auto& [hertz, cells] : rows) {
    const auto milliseconds = time_in_row(cells, rows.size());
    if (milliseconds >= 0) table.milliseconds_by_hertz[hertz] = *milliseconds;
  }
  return table;
}

std::optional<Load> parse_load(std::string_view text) {
  const auto pair = split_pair(text, '@');
  if (!pair || !pair->second.ends_with("Hz")) return std::nullopt;
  const auto percent = parse_integer(pair->first);
  const auto hertz = parse_integer(pair->second.substr(0, pair->second.size() - 2));
  if (!percent || !hertz || *percent < 0) return std::nullopt;
  return Load{*percent, *hertz};
}

}  // namespace npud::devfreq
