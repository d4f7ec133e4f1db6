#pragma once

#include <atomic>

#include "engine/engine.h"
#include "engine/recording/recording.h"

namespace npud {

// Answers an Engine's collectors from a recording, on the recorded clock. One serves one Engine.
class Replay : public HostFactory, public std::enable_shared_from_this<Replay> {
 public:
  explicit Replay(Recording recording) : recording_(std::move(recording)) {}

  // The recorded collectors' settings. All else is the default, so a bundle cannot open a port.
  Result<Config> config(const Registry& registry) const;

  // The first poll, and the second where a load is the difference of two samples.
  void play_once(Engine& engine);
  // Both polls. From then on, each of the engine's polls repeats the last report.
  void play_all(Engine& engine);

  std::unique_ptr<PolledHost> host_for(const CollectorSpec& collector, Deadline& deadline) override;
  bool is_replay() const override { return true; }
  void complete(Snapshot& snapshot) const override;

  const Recording& recording() const { return recording_; }
  size_t poll() const { return poll_; }

 private:
  const Recording recording_;
  std::atomic<size_t> poll_ = 0;
};

}  // namespace npud
