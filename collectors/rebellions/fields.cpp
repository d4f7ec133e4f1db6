#include "collectors/rebellions/fields.h"

#include <limits>

#include "core/base/quantity.h"
#include "core/base/text.h"

namespace npud::rebellions {

std::string parse_word(std::string_view text) {
  return lower_case(trim(text)) == "n/a" ? "" : printable(trim(text), 128);
}

Figure parse_percent(std::string_view text) {
  const Figure ratio = parse_quantity(text, Quantity::kRatio);
  return ratio <= 1 ? ratio : std::nullopt;
}

Figure parse_lanes(std::string_view text) {
  text = trim(text);
  const Figure lanes = parse_number(text.starts_with('x') ? text.substr(1) : text);
  return lanes >= 1 && lanes <= 32 ? lanes : std::nullopt;
}

std::optional<int> parse_pstate(std::string_view text) {
  text = trim(text);
  return numbered(text, text.starts_with('P') ? "P" : "");
}

int parse_pid(std::string_view text) {
  const int64_t pid = parse_integer(text).value_or(0);
  return pid > 0 && pid <= std::numeric_limits<int>::max() ? static_cast<int>(pid) : 0;
}

}  // namespace npud::rebellions
