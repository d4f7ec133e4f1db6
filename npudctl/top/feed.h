#pragma once

#include <memory>
#include <vector>

#include "core/base/worker.h"
#include "npudctl/top/scene.h"
#include "npudctl/top/source.h"

namespace npud::top {

double monotonic_seconds();

// Asks the source on a thread of its own, so that keys work while a daemon does not answer.
class Feed {
 public:
  Feed(const SourceSettings& settings, Duration interval);

  // What has arrived since the last call, oldest first. Never waits for the source.
  std::vector<Update> take();

 private:
  struct State;

  std::shared_ptr<State> state_;
  Worker worker_;
};

}  // namespace npud::top
