#pragma once

#include "analysis/profiles/report.h"
#include "engine/api/shown.h"
#include "npudctl/doctor/port.h"

namespace npud {
struct BackendSettings;
}

namespace npud::doctor {

// A file system, and the dumps and log folders on it.
struct Disk {
  Figure free_bytes;  // Unknown for those whose place the caller may not see.
  Figure total_bytes;
  std::vector<ShownArtifact> artifacts;
};

// All that the checks judge.
struct Facts {
  bool from_daemon = false;
  std::string options;  // What makes another npudctl command look at the same, such as " --socket x".
  MaybeError daemon_error;
  MaybeError config_error;
  std::string config_file;
  std::optional<PortTrouble> port;

  bool has_status = false;
  Status status;
  Config config;
  std::vector<ShownEvent> events;  // Of the last day.
  std::vector<ProfileReport> profiles;
  std::vector<std::string> unanswered;  // Why some of those are empty.
  std::vector<UnboundDevice> unbound;
  std::vector<Disk> disks;

  std::string npudctl(const std::string& words) const { return "npudctl" + options + " " + words; }
};

Facts gather_facts(const BackendSettings& settings);

const CollectorSpec& spec_of_device(const ShownDevice& device);

}  // namespace npud::doctor
