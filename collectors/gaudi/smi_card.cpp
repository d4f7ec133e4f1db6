#include "collectors/gaudi/smi_card.h"

#include <limits>

#include "core/base/text.h"

namespace npud::gaudi {

std::optional<int> parse_id(std::string_view text) {
  const auto number = parse_integer(text);
  if (!number || *number < 0 || *number > std::numeric_limits<int>::max()) return std::nullopt;
  return static_cast<int>(*number);
}

std::string parse_label(std::string_view text) {
  text = trim(text);
  return text == "N/A" || text == "[N/A]" ? std::string() : std::string(text);
}

bool same_card(const SmiCard& left, const SmiCard& right) {
  if (!left.identity.bus_id.empty() && !right.identity.bus_id.empty()) {
    return left.identity.bus_id == right.identity.bus_id;
  }
  return left.index && left.index == right.index;
}

}  // namespace npud::gaudi
