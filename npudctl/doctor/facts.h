#pragma once

#include <nlohmann/json.hpp>

#include "core/model/collector_spec.h"
#include "npudctl/doctor/port.h"

namespace npud {
struct LocalSettings;
}

namespace npud::doctor {

using nlohmann::json;

// A file system, and the dumps and log folders on it.
struct Disk {
  Figure free_bytes;  // Unknown for those whose place the caller may not see.
  Figure total_bytes;
  std::vector<json> artifacts;
};

// All that the checks judge. The documents are the control API's, whoever made them.
struct Facts {
  bool from_daemon = false;
  std::string options;  // What makes another npudctl command look at the same, such as " --socket x".
  MaybeError daemon_error;
  MaybeError config_error;
  std::string config_file;
  std::optional<PortTrouble> port;

  json status = json::object();
  json config = json::object();
  json events = json::array();  // Of the last day.
  json profiles = json::array();
  std::vector<std::string> unanswered;  // Why some of those are empty.
  std::vector<UnboundDevice> unbound;
  std::vector<Disk> disks;

  std::string npudctl(const std::string& words) const { return "npudctl" + options + " " + words; }
};

Facts gather_facts(const std::string& socket, const LocalSettings& local);

// The array under the key; empty if there is none.
const json& list_at(const json& object, const char* key);
// An empty spec for what this build does not know.
const CollectorSpec& spec_named(const std::string& name);
const CollectorSpec& spec_of_device(const json& device);

}  // namespace npud::doctor
