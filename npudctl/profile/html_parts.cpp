#include "npudctl/profile/html_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "npudctl/profile/wording.h"
#include "npudctl/terminal/units.h"

namespace npud {
namespace {

using nlohmann::json;

std::string classes_of(const PageColumn& column) {
  constexpr auto kRoomClasses = std::to_array<std::string_view>({"", " wide", " extra"});
  return fmt::format("{}{}", column.number ? "number" : column.key,
                     kRoomClasses.at(static_cast<size_t>(column.room)));
}

std::string html_cell(const json& row, const PageColumn& column) {
  const std::string start = fmt::format(R"(<td class="{}")", classes_of(column));
  if (!column.number) {
    const bool is_target = std::string_view(column.key) == "target";
    return start + ">" + escaped(is_target ? target_change_text(row) : row.value(column.key, "")) + "</td>";
  }
  const Figure value = figure_at(row, column.key);
  return start +
         (value ? fmt::format(R"( data-value="{}">{}</td>)", *value, column.number(*value)) : "></td>");
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : printable(text, 4096)) {
    switch (c) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '"': result += "&quot;"; break;
      default: result += c;
    }
  }
  return result;
}

std::string html_list(std::string_view kind, const std::vector<std::string>& lines) {
  std::string items;
  for (const std::string& line : lines) items += "<li>" + escaped(line) + "</li>";
  return lines.empty() ? "" : fmt::format("<ul class=\"{}\">{}</ul>\n", kind, items);
}

std::string html_table(std::string_view id, const json& rows, std::vector<PageColumn> columns) {
  std::erase_if(columns, [&rows](const PageColumn& column) {
    return std::ranges::none_of(rows, [&column](const json& row) { return row.contains(column.key); });
  });
  std::string html = "<section>";
  if (std::ranges::any_of(rows, [](const json& row) { return row.value("fallback", false); }))
    html += fmt::format(R"(<p class="dim">{}</p>)", kFallbackLegend);
  const Room most = std::ranges::max(columns, {}, &PageColumn::room).room;
  if (most != Room::kAny) {
    html += fmt::format(R"(<label class="{}"><input type="checkbox"> Show all columns</label>)",
                        most == Room::kWide ? "narrow" : "dim");
  }
  html += fmt::format(R"(<div class="scroll"><table id="{}"><thead><tr>)", id);
  for (const PageColumn& column : columns) {
    html +=
        fmt::format(R"(<th data-key="{}" class="{}"><button title="Sort by this column">{}</button></th>)",
                    column.key, classes_of(column), column.title);
  }
  html += "</tr></thead><tbody>\n";
  for (const json& row : rows) {
    html += row.value("fallback", false) ? "<tr class=\"fallback\">" : "<tr>";
    for (const PageColumn& column : columns) html += html_cell(row, column);
    html += "</tr>\n";
  }
  return html + "</tbody></table></div></section>\n";
}

}  // namespace npud
