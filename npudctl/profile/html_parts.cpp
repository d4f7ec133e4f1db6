#include "npudctl/profile/html_parts.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "npudctl/profile/wording.h"

namespace npud {
namespace {

std::string classes_of(const PageColumn& column) {
  constexpr auto kRoomClasses = std::to_array<std::string_view>({"", " wide", " extra"});
  return fmt::format("{}{}", column.is_number ? "number" : column.key,
                     kRoomClasses.at(static_cast<size_t>(column.room)));
}

std::string html_cell(const PageColumn& column, size_t row) {
  const PageCell& cell = column.cells[row];
  return fmt::format(R"(<td class="{}"{}>{}</td>)", classes_of(column),
                     cell.value ? fmt::format(R"( data-value="{}")", *cell.value) : "", escaped(cell.text));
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

std::string html_table(std::string_view id, const std::vector<PageColumn>& columns,
                       const std::vector<bool>& fallbacks) {
  std::string html = "<section>";
  if (std::ranges::count(fallbacks, true) > 0)
    html += fmt::format(R"(<p class="dim">{}</p>)", kFallbackLegend);
  const Room most = std::ranges::max_element(columns, {}, &PageColumn::room)->room;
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
  for (size_t row = 0; row < fallbacks.size(); ++row) {
    html += fallbacks[row] ? "<tr class=\"fallback\">" : "<tr>";
    for (const PageColumn& column : columns) html += html_cell(column, row);
    html += "</tr>\n";
  }
  return html + "</tbody></table></div></section>\n";
}

}  // namespace npud
