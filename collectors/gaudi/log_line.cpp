#include "collectors/gaudi/log_line.h"

#include <algorithm>
#include <chrono>
#include <cstring>

#include "core/base/text.h"

namespace npud::gaudi {
namespace {

constexpr size_t kDateLength = 11;  // With the blank that follows.
constexpr size_t kTimeLength = 15;
constexpr size_t kLongestName = 40;

constexpr auto kNameCharacters = [] {
  std::array<bool, 256> table{};
  for (size_t c = 0; c < table.size(); ++c) {
    table[c] =
        (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
  }
  return table;
}();

// Once inlined, memcmp with a known size is one or two instructions, which starts_with is not.
inline bool take(std::string_view& text, std::string_view start) {
  if (text.size() < start.size() || std::memcmp(text.data(), start.data(), start.size()) != 0) return false;
  text.remove_prefix(start.size());
  return true;
}

inline bool take_level(std::string_view& text, LogLevel& level) {
  if (take(text, "[info ]") || take(text, "[info]")) {
    level = LogLevel::kInfo;
  } else if (take(text, "[debug]")) {
    level = LogLevel::kDebug;
  } else if (take(text, "[trace]")) {
    level = LogLevel::kTrace;
  } else if (take(text, "[warning]") || take(text, "[warn ]")) {
    level = LogLevel::kWarning;
  } else if (take(text, "[error]")) {
    level = LogLevel::kError;
  } else if (take(text, "[critical]")) {
    level = LogLevel::kCritical;
  } else {
    return false;
  }
  return true;
}

inline std::string_view take_name(std::string_view& text) {
  size_t end = 0;
  while (end < text.size() && kNameCharacters[static_cast<unsigned char>(text[end])]) ++end;
  const std::string_view name = text.substr(0, end);
  while (end < text.size() && text[end] == ' ') ++end;
  text.remove_prefix(end);
  return name;
}

bool is_known_component(std::string_view name) {
  constexpr auto kStarts = std::to_array<std::string_view>(
      {"SYN_", "PT_", "HCL", "HCCL", "SCAL", "GC", "GRAPH_DATA", "PASS_MANAGER", "TPC_", "COMPLEXGUID"});
  return std::ranges::any_of(kStarts, [&](std::string_view start) { return name.starts_with(start); });
}

// The text starts after the opening bracket.
inline bool parse_header(std::string_view text, LogHeader& header) {
  if (text.size() < kDateLength + kTimeLength || !is_digit(text[0])) return false;
  const size_t time = text[4] == '-' && text[7] == '-' ? kDateLength : 0;
  if (text[time + 2] != ':' || text[time + 5] != ':' || text[time + 8] != '.') return false;
  // Milliseconds and blanks are spdlog's default, which any program may write: only the name tells.
  const bool is_generic = text[time + 12] == ']';
  header.stamp = text.substr(0, time + (is_generic ? 12 : kTimeLength));
  text.remove_prefix(header.stamp.size());
  if (is_generic ? !take(text, "] [") : !take(text, "][")) return false;
  const std::string_view component = take_name(text);
  if (component.empty() || component.size() > kLongestName) return false;
  if (is_generic ? !take(text, "] ") : !take(text, "]")) return false;
  if (!take_level(text, header.level)) return false;
  header.component = component;
  header.rest = text;
  if (is_generic) return component.starts_with("COMPLEXGUID");
  return take(text, "[tid:") || is_known_component(component) || contains(text, "][tid:");
}

int number_at(std::string_view text, size_t start, size_t length) {
  return static_cast<int>(parse_integer(text.substr(start, length)).value_or(-1));
}

}  // namespace

[[gnu::flatten]] bool find_header(std::string_view text, LogHeader& header) {
  for (size_t at = text.starts_with('[') ? 0 : text.find('['); at != std::string_view::npos;
       at = text.find('[', at + 1)) {
    if (parse_header({text.data() + at + 1, text.size() - at - 1}, header)) return true;
  }
  return false;
}

std::string_view field_of(std::string_view text, std::string_view opening) {
  const std::string_view rest = after(text, opening).value_or("").substr(0, 17);
  const size_t end = rest.find_first_not_of("0123456789ABCDEFabcdef");
  return end != std::string_view::npos && rest[end] == ']' ? rest.substr(0, end) : "";
}

std::string_view time_of_day(const LogHeader& header) {
  return header.stamp.substr(header.stamp.size() > kTimeLength ? kDateLength : 0);
}

double clock_seconds(const LogHeader& header) {
  const std::string_view time = time_of_day(header);
  const double seconds = (number_at(time, 0, 2) * 3600) + (number_at(time, 3, 2) * 60) +
                         parse_number(time.substr(6)).value_or(0);
  if (time.size() == header.stamp.size()) return seconds;
  const auto date = std::chrono::year(number_at(header.stamp, 0, 4)) / number_at(header.stamp, 5, 2) /
                    number_at(header.stamp, 8, 2);
  if (!date.ok()) return seconds;
  return seconds + 86400 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

}  // namespace npud::gaudi
