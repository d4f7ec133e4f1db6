#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/api/event_json.h"
#include "engine/devices/snapshot.h"

// The document behind GET /v1/status and `npudctl status --json`. An unknown value has no key.
namespace npud {

nlohmann::json status_json(const Snapshot& snapshot, const Viewer& viewer = {.is_operator = true});
nlohmann::json collector_json(const CollectorStatus& collector);

// Indented, with a final newline. Bytes that are not UTF-8 are replaced rather than refused.
std::string json_text(const nlohmann::json& document);

}  // namespace npud
