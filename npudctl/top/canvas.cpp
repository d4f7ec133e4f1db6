#include "npudctl/top/canvas.h"

#include <algorithm>
#include <array>
#include <cwchar>

#include "core/base/text.h"

namespace npud::top {

Ink ink_of(Style style) {
  using enum Ink;
  return std::array{kPlain, kBold, kDim, kGood, kWarning, kBad}.at(static_cast<size_t>(style));
}

Area Area::take_top(int rows) {
  rows = std::clamp(rows, 0, height);
  y += rows;
  height -= rows;
  return {x, y - rows, width, rows};
}

Area Area::take_bottom(int rows) {
  rows = std::clamp(rows, 0, height);
  height -= rows;
  return {x, y + height, width, rows};
}

Area Area::take_left(int columns) {
  columns = std::clamp(columns, 0, width);
  x += columns;
  width -= columns;
  return {x - columns, y, columns, height};
}

Area Area::take_right(int columns) {
  columns = std::clamp(columns, 0, width);
  width -= columns;
  return {x + width, y, columns, height};
}

Canvas::Canvas(const Terminal& terminal) : terminal_(terminal), spots_(terminal.columns * terminal.rows) {}

Area Canvas::whole() const {
  return {0, 0, static_cast<int>(terminal_.columns), static_cast<int>(terminal_.rows)};
}

void Canvas::put(int x, int y, wchar_t glyph, Ink ink) {
  if (x < 0 || y < 0 || x >= whole().width || y >= whole().height) return;
  spots_[(y * terminal_.columns) + x] = {glyph, ink};
}

void Canvas::fill(Area area, Ink ink) {
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) put(area.x + x, area.y + y, L' ', ink);
  }
}

// One element for each cell. Characters of no width go, since some of them reorder the line.
std::wstring Canvas::glyphs_of(std::string_view text) const {
  const std::string clean = printable(text, 4096);
  std::wstring glyphs;
  for (size_t i = 0; i < clean.size(); ++i) {
    const auto byte = static_cast<unsigned char>(clean[i]);
    if ((byte & 0xc0U) == 0x80) continue;
    auto glyph = static_cast<wchar_t>(byte < 0x80 ? byte : '?');
    std::mbstate_t state{};
    if (byte >= 0x80 && terminal_.unicode) std::mbrtowc(&glyph, &clean[i], clean.size() - i, &state);
    const int cells = ::wcwidth(glyph);
    if (cells != 0) glyphs += cells < 0 ? L'?' : glyph;
    if (cells == 2) glyphs += L'\0';
  }
  return glyphs;
}

int Canvas::width_of(std::string_view text) const {
  return static_cast<int>(glyphs_of(text).size());
}

void Canvas::write(Area& area, std::string_view text, Ink ink) {
  if (area.width == 0 || area.height == 0) return;
  std::wstring glyphs = glyphs_of(text);
  if (glyphs.size() > static_cast<size_t>(area.width)) {
    glyphs.resize(area.width);
    if (glyphs.back() == 0) glyphs.pop_back();
    glyphs.back() = terminal_.unicode ? L'…' : L'+';
  }
  for (const wchar_t glyph : glyphs) put(area.take_left(1).x, area.y, glyph, ink);
}

void Canvas::write_right(Area& area, std::string_view text, Ink ink) {
  Area end = area.take_right(width_of(text));
  write(end, text, ink);
}

void Canvas::write_line(Area& area, std::string_view text, Ink ink) {
  Area line = area.take_top(1);
  write(line, text, ink);
}

Area Canvas::box(Area area, std::string_view title, std::string_view figure, Ink figure_ink) {
  if (area.width < 6 || area.height < 2) return {};
  const std::wstring_view parts = terminal_.unicode ? L"─│╭╮╰╯" : L"-|++++";
  Area top = area.take_top(1);
  const Area bottom = area.take_bottom(1);
  const int right = area.x + area.width - 1;
  for (const int y : {top.y, bottom.y}) {
    for (int x = area.x; x < right; ++x) put(x, y, parts[0], Ink::kDim);
    put(area.x, y, parts[y == top.y ? 2 : 4], Ink::kDim);
    put(right, y, parts[y == top.y ? 3 : 5], Ink::kDim);
  }
  for (int y = area.y; y < bottom.y; ++y) {
    put(area.x, y, parts[1], Ink::kDim);
    put(right, y, parts[1], Ink::kDim);
  }
  for (Area* part : {&top, &area}) {
    part->take_left(1);
    part->take_right(1);
  }
  if (!figure.empty()) write_right(top, " " + std::string(figure) + " ", figure_ink);
  write(top, " " + std::string(title) + " ", Ink::kBold);
  return area;
}

}  // namespace npud::top
