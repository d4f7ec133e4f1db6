#pragma once

#include "npudctl/daemon_or_local.h"
#include "npudctl/top/screen.h"

namespace npud::top {

// Runs until the user quits. An error is a mistake in the settings or the configuration.
MaybeError run_session(std::unique_ptr<Screen> screen, const BackendSettings& settings, Duration interval);

}  // namespace npud::top
