#include "npudctl/terminal/typed_values.h"

#include <ctime>

#include "core/base/text.h"
#include "core/base/time.h"

namespace npud {

Figure parse_moment(const std::string& text) {
  if (const auto ago = parse_duration(text)) return unix_seconds_now() - to_seconds(*ago);
  for (const char* form : {"%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    std::tm time{};
    time.tm_isdst = -1;
    const char* end = ::strptime(text.c_str(), form, &time);
    if (end != nullptr && *end == '\0') return static_cast<double>(std::mktime(&time));
    if (end != nullptr && std::string_view(end) == "Z") return static_cast<double>(::timegm(&time));
  }
  return std::nullopt;
}

Figure parse_percentage(std::string_view text) {
  const Figure percent = text.ends_with('%') ? parse_number(text.substr(0, text.size() - 1)) : std::nullopt;
  return percent >= 0 ? Figure(*percent / 100) : std::nullopt;
}

}  // namespace npud
