#pragma once

#include "engine/api/event_json.h"

// To be deleted: include reply_json.h for json_text(), and use shown_status().
namespace npud {

inline nlohmann::json status_json(const Snapshot& snapshot) {
  return json_of(shown_status(snapshot, {}));
}

}  // namespace npud
