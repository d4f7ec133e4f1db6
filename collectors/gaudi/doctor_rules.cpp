#include "collectors/gaudi/doctor_rules.h"

#include <algorithm>

#include "collectors/gaudi/sysfs.h"
#include "core/base/text.h"
#include "core/model/job_problems.h"

namespace npud::gaudi {
namespace {

constexpr size_t kMostProblemsOfAJob = 16;

bool runs_on_a_card(const ProcessInfo& job, const std::vector<DeviceReading>& devices) {
  return std::ranges::any_of(devices, [&](const DeviceReading& device) {
    const auto is_its = [&](const OpenNode& open) { return std::ranges::count(device.nodes, open.node) > 0; };
    return std::ranges::any_of(job.nodes, is_its) ||
           std::ranges::count(device.processes, job.pid, &ProcessUse::pid) > 0;
  });
}

// Errors are level 4; 5 keeps only what is critical, and 6 nothing.
void check_log_levels(const ProcessInfo& job, const std::vector<DeviceReading>& devices,
                      std::vector<JobProblem>& problems) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  bool has_level_of_all = false;
  for (const auto& [name, value] : job.environment) {
    const int64_t level = parse_integer(value).value_or(-1);
    if (!name.starts_with("LOG_LEVEL_") || !std::ranges::all_of(name, is_plain) || level < 0 || level > 6)
      continue;
    has_level_of_all |= name == "LOG_LEVEL_ALL";
    if (level > 4 && problems.size() < kMostProblemsOfAJob) problems.push_back(hidden_errors(job, name, "4"));
  }
  if (!has_level_of_all && runs_on_a_card(job, devices)) {
    problems.push_back({"default_log_level", "LOG_LEVEL_ALL is not set, and the default is 5 (critical)",
                        "export LOG_LEVEL_ALL=4"});
  }
}

// Empty unless every card's is known.
std::set<int64_t> module_ids_of(const std::vector<DeviceReading>& devices) {
  std::set<int64_t> ids;
  for (const DeviceReading& device : devices) {
    const auto alias = std::ranges::find_if(
        device.aliases, [](const std::string& name) { return numbered(name, "module").has_value(); });
    if (alias == device.aliases.end()) return {};
    ids.insert(*numbered(*alias, "module"));
  }
  return ids;
}

}  // namespace

DoctorRules doctor_rules() {
  return {.module = kDriver,
          .tool = {.names = {"hl-smi"},
                   .origin = "Intel's Gaudi software",
                   .nodes = "/dev/accel/accel_controlD*",
                   .access = "npud's user must be able to open the cards' control nodes."}};
}

std::vector<JobProblem> check_job(const ProcessInfo& job, const std::vector<DeviceReading>& devices) {
  std::vector<JobProblem> problems;
  check_log_levels(job, devices, problems);
  // The default is 0 to 7 on any host, so ids beyond the cards are usual.
  check_selection(job, {"HABANA_VISIBLE_MODULES", module_ids_of(devices), true}, problems);

  // It also takes words, such as "all".
  const auto indexes = job.environment.find("HABANA_VISIBLE_DEVICES");
  if (indexes != job.environment.end() && leading_integer(indexes->second) &&
      !contains(indexes->second, "-")) {
    DeviceSelection selection{indexes->first};
    for (const DeviceReading& device : devices) {
      if (const auto index = numbered(device.name, "gaudi")) selection.ids.insert(*index);
    }
    check_selection(job, selection, problems);
  }
  return problems;
}

}  // namespace npud::gaudi
