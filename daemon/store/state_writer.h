#pragma once

#include "core/base/worker.h"
#include "engine/devices/snapshot.h"
#include "engine/logs/history.h"

namespace npud {

// Writes the history's changes to the database: off the event loop, and seldom, since boards run on
// SD cards. Monitoring goes on whatever becomes of the disk.
class StateWriter {
 public:
  StateWriter(const std::string& folder, std::shared_ptr<History> history);
  StateWriter(const StateWriter&) = delete;
  StateWriter& operator=(const StateWriter&) = delete;
  ~StateWriter();

  // Before start().
  HistoryChanges load();
  void start();
  // Writes what has changed, and waits for that for a few seconds at most.
  void flush();
  void flush_soon();
  bool is_flushing() const { return worker_.has_request(); }

  CollectorStatus status() const;

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  Worker worker_;
};

}  // namespace npud
