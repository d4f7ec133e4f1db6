#pragma once

#include "daemon/http/message.h"
#include "engine/api/event_json.h"
#include "engine/logs/history.h"

// The documents of the control API that are too large to make at once.
namespace npud {

// {"events": [...], "last_id": N}, with the newest `limit` that pass the filter.
Pieces event_pieces(std::shared_ptr<History> history, std::function<bool(const Event&)> filter, size_t limit,
                    const Viewer& viewer);

// {"profiles": [...]}, likewise. `model` counts from 0.
Pieces profile_pieces(std::shared_ptr<History> history, std::function<bool(const KeptProfile&)> filter,
                      size_t limit, size_t model);

}  // namespace npud
