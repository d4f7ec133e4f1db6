#pragma once

#include <map>
#include <string>
#include <vector>

#include "collectors/accel/fdinfo.h"
#include "core/host/host.h"
#include "core/model/collector.h"

// For drivers whose only statistics are those of each open file.
namespace npud::accel {

struct Client {
  int pid = 0;
  std::string command;
  ClientStats stats;
};

struct Clients {
  std::map<std::string, Client> by_id;  // A descriptor that was duplicated or inherited appears once.
  std::optional<Gap> obstacle;          // Why an empty list does not mean that there are none.
};

// Reads the fdinfo of those that hold one of the device's nodes. `driver` starts their drm-driver key.
Clients read_clients(const PollContext& context, std::string_view driver, DeviceReading& device,
                     Report& report);

void store_client_memory(const Clients& clients, DeviceReading& device);

// A client's busy time vanishes with it, so the load is the sum of changes and not the change of a sum.
class ClientLoad {
 public:
  void store(const Clients& clients, TimePoint now, DeviceReading& device, Report& report);

 private:
  using Counter = std::pair<std::string, std::string>;  // Client and engine.

  std::map<Counter, int64_t> nanoseconds_;
  TimePoint time_;
};

}  // namespace npud::accel
