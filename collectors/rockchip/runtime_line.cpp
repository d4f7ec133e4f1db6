#include "collectors/rockchip/runtime_line.h"

#include <algorithm>
#include <cctype>

#include "core/base/text.h"

namespace npud::rockchip {
namespace {

std::optional<LogLevel> level_of(char letter) {
  switch (letter) {
    case 'T':
    case 'V': return LogLevel::kTrace;
    case 'D': return LogLevel::kDebug;
    case 'I': return LogLevel::kInfo;
    case 'W': return LogLevel::kWarning;
    case 'E': return LogLevel::kError;
    case 'F': return LogLevel::kCritical;
    default: return std::nullopt;
  }
}

void skip_any_of(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

int64_t take_time_of_day(std::string_view& text) {
  constexpr std::string_view kShape = "[00:00:00.000]";
  if (text.size() < kShape.size()) return -1;
  for (size_t i = 0; i < kShape.size(); ++i) {
    if (kShape[i] == '0' ? !is_digit(text[i]) : text[i] != kShape[i]) return -1;
  }
  const auto two_digits = [&](size_t at) { return int64_t{((text[at] - '0') * 10) + (text[at + 1] - '0')}; };
  const int64_t seconds = (two_digits(1) * 3600) + (two_digits(4) * 60) + two_digits(7);
  const int64_t milliseconds = (seconds * 1000) + (two_digits(10) * 10) + (text[12] - '0');
  text.remove_prefix(kShape.size());
  skip_any_of(text, " ");
  return milliseconds;
}

std::optional<RuntimeLine> parse_at(std::string_view text, size_t at, std::string_view component) {
  const auto level = level_of(text[at - 2]);
  const bool is_brief_logcat = text[at - 1] == '/';  // "E/RKNN    ( 1234): "
  if (!level || (text[at - 1] != ' ' && !is_brief_logcat)) return std::nullopt;
  std::string_view rest = text.substr(at + component.size());
  skip_any_of(rest, is_brief_logcat ? " ()0123456789" : " ");
  if (!rest.starts_with(": ") && rest != ":") return std::nullopt;
  rest.remove_prefix(1);
  skip_any_of(rest, " ");
  const int64_t milliseconds = take_time_of_day(rest);

  // "LOAD RKNN: ok" is not the runtime's, but generated text does run straight into RKLLM's prefix.
  const auto before = static_cast<unsigned char>(at > 2 ? text[at - 3] : ' ');
  const bool ends_a_word = component == "rkllm" ? std::isupper(before) != 0 && level != LogLevel::kInfo
                                                : std::isupper(before) != 0 && milliseconds < 0;
  if (ends_a_word) return std::nullopt;
  return RuntimeLine{component, *level, milliseconds, rest};
}

}  // namespace

std::optional<RuntimeLine> parse_runtime_line(std::string_view text) {
  std::optional<RuntimeLine> first;
  for (const std::string_view component : {std::string_view("RKNN"), std::string_view("rkllm")}) {
    const std::string_view head = first ? text.substr(0, text.size() - first->message.size()) : text;
    // Searching from the K is much faster than from an r.
    const std::string_view tail = component.substr(1);
    for (size_t at = head.find(tail, 3); at != std::string_view::npos; at = head.find(tail, at + 1)) {
      if (head[at - 1] != component[0]) continue;
      if (const auto line = parse_at(text, at - 1, component)) {
        first = line;
        break;
      }
    }
  }
  return first;
}

}  // namespace npud::rockchip
