#pragma once

#include "tests/e2e/e2e.h"

namespace npud::testing {

inline std::string submit_failure(int op) {
  return fmt::format(
      "E RKNN: [10:00:00.000] failed to submit!, op id: {}, op name: Conv:c{}, flags: 0x5, task start: 1\n",
      op, op);
}

inline std::string kernel_timeout(int sequence) {
  return fmt::format("3,{},{}000000,-;RKNPU: job timeout, flags: 0x0:\n", sequence, sequence * 10);
}

inline json events_of(const DaemonRig& rig, std::optional<uid_t> user = {}) {
  return json::parse(rig.npudctl({"events", "--json"}, user).out).at("events");
}

inline size_t occurrences_in(const json& events) {
  size_t total = 0;
  for (const json& event : events) total += event.at("count").get<size_t>();
  return total;
}

// Waits for that many occurrences, and gives what there is then.
inline json await_events(const DaemonRig& rig, size_t count) {
  eventually([&] { return occurrences_in(events_of(rig)) >= count; });
  return events_of(rig);
}

inline void watch_folder(const DaemonRig& rig) {
  rig.configure(fmt::format("logs: {{watch: [{{path: '{}', name: app}}]}}", rig.folder / "logs"));
}

}  // namespace npud::testing
