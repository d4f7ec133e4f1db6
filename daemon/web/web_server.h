#pragma once

#include "core/base/result.h"

namespace npud {

// The web process: confines itself, then serves the port that its parent hands it until the parent is gone.
MaybeError run_web_server();

}  // namespace npud
