#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace npud {

class Host;

// Follows a tool's name in the error of guard_mount_namespace(), and tells it from other refusals.
inline constexpr std::string_view kKeptFromRunning =
    "was not run: npud kept it from running outside the host's mount namespace";

// Hardware that the bus shows and that no driver has taken.
struct UnboundDevice {
  std::string bus_id;
  std::string model;
  std::string module;  // For modprobe.
};

struct ToolAdvice {
  std::vector<std::string> names;     // Today's first. Empty for a vendor with no tool.
  std::string arguments;              // Of a harmless query.
  std::string origin;                 // Ends "It comes with ...".
  std::vector<std::string> refusals;  // What it prints when it may not reach the devices.
  std::string nodes;                  // A shell pattern for the nodes that it opens.
  std::string access;                 // How a user gets the right to open them.
};

// What `npudctl doctor` must know of a vendor, besides Gap::finding and DebugRules::check_job.
struct DoctorRules {
  std::string module;  // For modprobe, where a Census reports cards with no driver.
  ToolAdvice tool;
  std::string clock_cap_file;  // Under a card's PCI folder; takes megahertz.
  // For hardware that no Census covers. Only doctor calls it, so polls do not pay for the search.
  std::function<std::vector<UnboundDevice>(Host&)> find_unbound;
};

}  // namespace npud
