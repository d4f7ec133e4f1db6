#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/model/collector_spec.h"

namespace npud {

// Who is asking. Log text, paths and environment are for their owner and for operators.
struct Viewer {
  bool is_operator = false;
  uint32_t uid = 0;

  bool may_see(std::optional<uint32_t> owner) const { return is_operator || owner == uid; }
};

nlohmann::json events_json(const std::vector<Event>& events, const Registry& registry, const Viewer& viewer);
nlohmann::json artifacts_json(const std::vector<Artifact>& artifacts, const Viewer& viewer);

}  // namespace npud
