#pragma once

#include <memory>

#include "core/base/deadline.h"
#include "core/host/host.h"
#include "core/model/collector_spec.h"

namespace npud {

struct Snapshot;

// A Host that is told where polls begin and end.
class PolledHost : public Host {
 public:
  // False if there is nothing new to read, so that the collector's last report stands.
  virtual bool begin_poll() = 0;
  // What the poll was blocked on, if it has passed its deadline.
  virtual std::optional<std::string> overrun() = 0;
};

// Stands between an Engine's collectors and the machine, to record or to replay.
class HostFactory {
 public:
  virtual ~HostFactory() = default;

  // Called on the collector's thread.
  virtual std::unique_ptr<PolledHost> host_for(const CollectorSpec& collector, Deadline& deadline) = 0;
  // If so, the engine reads nothing of the machine that it runs on.
  virtual bool is_replay() const { return false; }
  // If so, one-off polling stops waiting.
  virtual bool is_abandoned() const { return false; }
  // Adds what did not come through a Host.
  virtual void complete(Snapshot& /*snapshot*/) const {}
};

}  // namespace npud
