#include "core/model/job_problems.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"

namespace npud {

std::string setting_text(const ProcessInfo& job, const std::string& variable) {
  return printable(variable, 80) + "=" + printable(job.environment.at(variable), 80);
}

JobProblem hidden_errors(const ProcessInfo& job, const std::string& variable,
                         const std::string& showing_level) {
  return {"log_level_hides_errors", setting_text(job, variable), "export " + variable + "=" + showing_level};
}

void check_selection(const ProcessInfo& job, const DeviceSelection& selection,
                     std::vector<JobProblem>& problems) {
  const auto value = job.environment.find(selection.variable);
  if (value == job.environment.end() || value->second.empty() || selection.ids.empty()) return;
  const auto entries = split_words(value->second, ",");
  const auto exists = [&](std::string_view entry) {
    const auto id = parse_integer(entry);
    return id && selection.ids.contains(*id);
  };
  if (selection.one_is_enough ? std::ranges::any_of(entries, exists) : std::ranges::all_of(entries, exists))
    return;
  std::vector<std::string> ids;
  ids.reserve(selection.ids.size());
  for (const int64_t id : selection.ids) ids.push_back(std::to_string(id));
  problems.push_back(
      {"device_selection_invalid",
       fmt::format("{}, but this host has {}", setting_text(job, selection.variable), join(ids, ",")),
       fmt::format("export {}={}", selection.variable, ids.front())});
}

}  // namespace npud
