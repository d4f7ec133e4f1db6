#pragma once

#include <cstdint>
#include <optional>

namespace npud {

// Who is asking. Log text, paths and environment are for their owner and for operators.
struct Viewer {
  bool is_operator = false;
  uint32_t uid = 0;

  bool may_see(std::optional<uint32_t> owner) const { return is_operator || owner == uid; }
};

}  // namespace npud
