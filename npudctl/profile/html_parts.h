#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

// What the sections of the page are built from. All foreign text is escaped.
namespace npud {

std::string escaped(std::string_view text);
std::string html_list(std::string_view kind, const std::vector<std::string>& lines);

// Which screens have room for a column before the reader asks for all of them.
enum class Room { kAny, kWide, kOnRequest };

struct PageColumn {
  const char* title;
  const char* key;
  std::function<std::string(double)> number;  // Empty for text.
  Room room = Room::kAny;
};

// A table that sorts, without the columns that no row has.
std::string html_table(std::string_view id, const nlohmann::json& rows, std::vector<PageColumn> columns);

}  // namespace npud
