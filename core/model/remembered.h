#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "core/base/text.h"

namespace npud {

// A number from a LogMemory, which may have come from a damaged database. It is 0 unless it leaves
// room to add to it or subtract it.
template <typename Integer = int64_t>
Integer remembered_number(std::string_view text) {
  constexpr int64_t kLargest = std::numeric_limits<Integer>::max() / 4;
  const int64_t number = parse_integer(text).value_or(0);
  return number >= -kLargest && number <= kLargest ? static_cast<Integer>(number) : 0;
}

}  // namespace npud
