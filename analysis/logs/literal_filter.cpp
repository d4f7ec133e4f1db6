#include "analysis/logs/literal_filter.h"

#include <algorithm>

namespace npud {
namespace {

uint32_t start_of(std::string_view text, size_t at) {
  const auto byte = [&](size_t offset) { return uint32_t{static_cast<uint8_t>(text.data()[at + offset])}; };
  return byte(0) | byte(1) << 8U | byte(2) << 16U;
}

size_t slot_of(uint32_t start) {
  return (start * 2654435761U) >> 16U;
}

}  // namespace

void LiteralFilter::add(std::string_view literal) {
  const uint32_t start = start_of(literal, 0);
  const auto [first, end] = literals_.equal_range(start);
  if (std::any_of(first, end, [&](const auto& known) { return literal.starts_with(known.second); })) return;
  slots_.set(slot_of(start));
  literals_.emplace(start, literal);
}

bool LiteralFilter::any_in(std::string_view text) const {
  for (size_t at = 0; at + kShortest <= text.size(); ++at) {
    const uint32_t start = start_of(text, at);
    if (!slots_[slot_of(start)]) continue;
    const auto [first, end] = literals_.equal_range(start);
    if (std::any_of(first, end, [&](const auto& known) { return text.substr(at).starts_with(known.second); }))
      return true;
  }
  return false;
}

}  // namespace npud
