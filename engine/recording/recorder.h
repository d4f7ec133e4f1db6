#pragma once

#include <functional>

#include "engine/api/viewer.h"
#include "engine/engine.h"
#include "engine/recording/recording.h"

namespace npud {

// After which the daemon hands over what it has.
inline constexpr Duration kLongestRecordingTime = std::chrono::minutes(2);

// Polls a machine twice, with collectors of its own, and keeps what they read.
class Recorder {
 public:
  // What the collectors' threads share. It outlives the Recorder only if one of them hangs.
  class Tape;

  // `abandoned` is asked while waiting, and ends run() early.
  Recorder(const Registry& registry, const Config& config, const std::string& rootfs,
           std::function<bool()> abandoned = {});

  // Takes a second or more.
  void run();
  // After run(), with only what `viewer` may see. The logs' totals are the caller's to add.
  Recording recording(const Viewer& viewer) const;

  Engine& engine() { return engine_; }
  std::weak_ptr<Tape> tape() const { return tape_; }

 private:
  void note_jobs();

  const Registry& registry_;
  Recording heading_;
  std::vector<ProcessInfo> jobs_;
  std::shared_ptr<Tape> tape_;
  Engine engine_;
};

}  // namespace npud
