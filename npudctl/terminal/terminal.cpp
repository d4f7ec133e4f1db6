#include "npudctl/terminal/terminal.h"

#include <fmt/core.h>
#include <langinfo.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cwchar>

#include "core/base/text.h"

namespace npud {
namespace {

struct Glyph {
  size_t bytes;
  size_t cells;
};

Glyph first_glyph(std::string_view text) {
  size_t bytes = 1;
  while (bytes < text.size() && (static_cast<unsigned char>(text[bytes]) & 0xc0U) == 0x80) ++bytes;
  wchar_t wide = 0;
  std::mbstate_t state{};
  const bool decoded =
      bytes > 1 && std::mbrtowc(&wide, std::string(text, 0, bytes).c_str(), bytes, &state) == bytes;
  return {bytes, decoded && ::wcwidth(wide) >= 0 ? static_cast<size_t>(::wcwidth(wide)) : 1};
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

Terminal Terminal::of_descriptor(int descriptor) {
  Terminal terminal;
  terminal.interactive = ::isatty(descriptor) == 1 && environment("TERM") != "dumb";
  terminal.colour = terminal.interactive && environment("NO_COLOR").empty();
  terminal.unicode = std::string_view(::nl_langinfo(CODESET)) == "UTF-8";
  if (winsize size{}; ::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0) {
    terminal.columns = size.ws_col;
    terminal.rows = size.ws_row;
  }
  return terminal;
}

std::string Terminal::paint(std::string_view text, Style style) const {
  constexpr std::array kCodes{0, 1, 2, 32, 33, 31};
  if (!colour || style == Style::kPlain) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<size_t>(style)), text);
}

std::string Terminal::bar(double ratio, size_t width) const {
  auto filled = static_cast<size_t>(std::lround(std::clamp(ratio, 0.0, 1.0) * static_cast<double>(width)));
  if (ratio >= 0.005) filled = std::max<size_t>(filled, 1);  // Some load must not look like none.
  const auto [full, empty] = unicode ? std::pair<std::string_view, std::string_view>("█", "░")
                                     : std::pair<std::string_view, std::string_view>("#", ".");
  std::string result;
  for (size_t i = 0; i < width; ++i) result += i < filled ? full : empty;
  return result;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const Glyph glyph = first_glyph(text);
    width += glyph.cells;
    text.remove_prefix(glyph.bytes);
  }
  return width;
}

std::string clip(std::string_view text, size_t width) {
  if (display_width(text) <= width) return std::string(text);
  size_t bytes = 0;
  for (size_t used = 0;;) {
    const Glyph glyph = first_glyph(text.substr(bytes));
    used += glyph.cells;
    if (used >= width) return std::string(text.substr(0, bytes)) + "+";
    bytes += glyph.bytes;
  }
}

std::string wrap(std::string_view text, size_t columns, size_t indent) {
  const std::string clean = printable(text, 4096);
  std::string result(indent, ' ');
  size_t used = indent;
  bool at_start = true;
  for (const std::string_view word : split_words(clean)) {
    const size_t width = display_width(word);
    if (!at_start && used + 1 + width > columns) {
      used = indent + 2;
      result += "\n" + std::string(used, ' ');
    } else if (!at_start) {
      result += ' ';
      ++used;
    }
    result += word;
    used += width;
    at_start = false;
  }
  return result + "\n";
}

std::string redraw(std::string_view text, const Terminal& terminal) {
  auto lines = split_lines(text);
  const size_t room = std::max<size_t>(terminal.rows, 3) - 1;
  const std::string more = fmt::format("({} more lines)", lines.size() - room + 1);
  if (lines.size() > room) {
    lines.resize(room);
    lines.back() = more;
  }
  std::string frame = "\x1b[H";
  // Erasing after a line that fills the row would take its last character.
  for (const std::string_view line : lines) frame.append("\x1b[K").append(line).append("\n");
  return frame + "\x1b[J";
}

}  // namespace npud
