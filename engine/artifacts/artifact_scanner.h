#pragma once

#include "config/config.h"
#include "engine/logs/follow/jobs.h"
#include "engine/logs/history.h"

namespace npud {

// Finds debug dumps and measures log folders by bounded walks, and gives recent events their files.
class ArtifactScanner {
 public:
  ArtifactScanner(const Registry& registry, History& history, std::string rootfs);

  struct Findings {
    std::vector<Artifact> artifacts;  // Newest first.
    MaybeError error;                 // The first configured path that cannot be read.
  };

  Findings scan(const Config& config, const ProcessScan& processes);

 private:
  const Registry& registry_;
  History& history_;
  std::string rootfs_;
  JobTracker jobs_;
  std::map<int64_t, TimePoint> last_tried_;  // By id, the events that have a note and may yet get files.
};

}  // namespace npud
