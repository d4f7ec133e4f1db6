#pragma once

#include <nlohmann/json.hpp>

#include "engine/api/reply_json.h"
#include "engine/api/shown.h"

// To be deleted: include viewer.h for Viewer, and use shown_events() and shown_artifacts().
namespace npud {

inline nlohmann::json events_json(const std::vector<Event>& events, const Registry&, const Viewer& viewer) {
  return json_of(shown_events(events, viewer));
}
inline nlohmann::json artifacts_json(const std::vector<Artifact>& artifacts, const Viewer& viewer) {
  return json_of(shown_artifacts(artifacts, viewer));
}

}  // namespace npud
