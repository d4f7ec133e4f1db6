#include "npudctl/terminal/table.h"

#include <algorithm>
#include <numeric>

#include "core/base/text.h"

namespace npud {
namespace {

std::string shown_text(const Cell& cell) {
  return cell.text.empty() ? "-" : printable(cell.text);
}

std::vector<size_t> natural_widths(const Table& table) {
  std::vector<size_t> widths;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    size_t width = display_width(table.columns[i].title);
    for (const auto& row : table.rows) width = std::max(width, display_width(shown_text(row.at(i))));
    widths.push_back(width);
  }
  return widths;
}

size_t total_width(const std::vector<size_t>& widths, size_t gap) {
  return std::accumulate(widths.begin(), widths.end(), gap * (widths.size() - 1));
}

// Takes from whichever column has the most to spare.
void shrink_to_fit(const std::vector<Column>& columns, std::vector<size_t>& widths, size_t gap, size_t room) {
  while (total_width(widths, gap) > room) {
    size_t best = 0;
    size_t most_spare = 0;
    for (size_t i = 0; i < widths.size(); ++i) {
      const size_t least = columns[i].min_width;
      if (least != 0 && widths[i] > least + most_spare) {
        best = i;
        most_spare = widths[i] - least;
      }
    }
    if (most_spare == 0) return;
    --widths[best];
  }
}

std::string clip_start(std::string_view text, size_t width) {
  if (display_width(text) <= width) return std::string(text);
  const auto is_inside_character = [](char c) { return (static_cast<unsigned char>(c) & 0xc0U) == 0x80; };
  while (!text.empty() && (is_inside_character(text.front()) || display_width(text) >= width))
    text.remove_prefix(1);
  return "+" + std::string(text);
}

}  // namespace

size_t Table::width(size_t gap) const {
  return total_width(natural_widths(*this), gap);
}

std::string Table::render(const Terminal& terminal) const {
  std::vector<size_t> widths = natural_widths(*this);
  const size_t gap = total_width(widths, 2) <= terminal.columns ? 2 : 1;
  shrink_to_fit(columns, widths, gap, terminal.columns);

  std::string result;
  const auto add_row = [&](const std::vector<Cell>& row) {
    for (size_t i = 0; i < columns.size(); ++i) {
      const std::string text = columns[i].keeps_end ? clip_start(shown_text(row[i]), widths[i])
                                                    : clip(shown_text(row[i]), widths[i]);
      const std::string padding(widths[i] - display_width(text), ' ');
      if (columns[i].right_aligned) result += padding;
      result += terminal.paint(text, row[i].text.empty() ? Style::kDim : row[i].style);
      if (i + 1 == columns.size()) break;
      result += (columns[i].right_aligned ? "" : padding) + std::string(gap, ' ');
    }
    result += '\n';
  };
  std::vector<Cell> titles;
  titles.reserve(columns.size());
  for (const Column& column : columns) titles.push_back({column.title, Style::kBold});
  add_row(titles);
  for (const auto& row : rows) add_row(row);
  return result;
}

}  // namespace npud
