#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "core/model/device.h"

// What the sections of the page are built from. All foreign text is escaped.
namespace npud {

std::string escaped(std::string_view text);
std::string html_list(std::string_view kind, const std::vector<std::string>& lines);

// Which screens have room for a column before the reader asks for all of them.
enum class Room { kAny, kWide, kOnRequest };

struct PageCell {
  std::string text;
  Figure value;  // What a number is sorted by.
};

struct PageColumn {
  const char* title;
  const char* key;
  Room room;
  bool is_number;
  std::vector<PageCell> cells;
};

std::string html_table(std::string_view id, const std::vector<PageColumn>& columns,
                       const std::vector<bool>& fallbacks);

// A table that sorts. `part` is a member of Row, or a function of one.
template <typename Row>
class PageTable {
 public:
  explicit PageTable(const std::vector<Row>& rows) : rows_(rows) {}

  PageTable& text(const char* title, const char* key, const auto& part, Room room = Room::kAny) {
    auto& cells = columns_.emplace_back(PageColumn{title, key, room, false}).cells;
    for (const Row& row : rows_) cells.push_back({std::invoke(part, row)});
    return *this;
  }

  PageTable& number(const char* title, const char* key, const auto& part,
                    const std::function<std::string(double)>& words, Room room = Room::kAny) {
    auto& cells = columns_.emplace_back(PageColumn{title, key, room, true}).cells;
    for (const Row& row : rows_) {
      const Figure value(std::invoke(part, row));
      cells.push_back({value ? words(*value) : "", value});
    }
    return *this;
  }

  // Takes the last column back unless a row has something in it.
  PageTable& if_any() {
    const auto is_empty = [](const PageCell& cell) { return cell.text.empty() && !cell.value; };
    if (std::ranges::all_of(columns_.back().cells, is_empty)) columns_.pop_back();
    return *this;
  }

  std::string html(std::string_view id) const {
    std::vector<bool> fallbacks(rows_.size());
    if constexpr (requires { &Row::fallback; })
      std::transform(rows_.begin(), rows_.end(), fallbacks.begin(), std::mem_fn(&Row::fallback));
    return html_table(id, columns_, fallbacks);
  }

 private:
  const std::vector<Row>& rows_;
  std::vector<PageColumn> columns_;
};

}  // namespace npud
