#pragma once

#include <memory>

#include "engine/api/viewer.h"
#include "engine/engine.h"

namespace npud {

// Makes recordings for `npudctl bundle`, whose caller may lack the daemon's rights. One at a time,
// off the event loop, and rationed for ordinary users, since each runs the vendors' tools.
class RecordingService {
 public:
  RecordingService(const Registry& registry, std::string rootfs);

  // `done` is called on another thread. kLimit means "ask again soon".
  MaybeError start(Engine& engine, Config config, const Viewer& viewer, std::function<void()> done);
  // The recording as JSON, after `done`.
  std::string take();

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  Worker worker_;
};

}  // namespace npud
