#include "npudctl/doctor/diagnosis.h"

#include <fmt/core.h>

#include "core/base/text.h"
#include "core/base/version.h"
#include "npudctl/doctor/checks.h"

namespace npud::doctor {
namespace {

constexpr size_t kMostEvidenceLines = 20;
constexpr size_t kLongestFixBytes = 32768;  // Beyond any quoted path, so that no command is cut.

json finding_json(const Finding& finding) {
  json result{{"id", finding.id.text},
              {"severity", kSeverityNames.at(static_cast<size_t>(finding.severity))},
              {"message", printable(finding.message)},
              {"evidence", json::array()},
              {"advice", printable(finding.advice)},
              {"fix", printable(finding.fix, kLongestFixBytes)},
              {"devices", finding.devices}};
  const size_t shown = std::min(finding.evidence.size(), kMostEvidenceLines);
  for (size_t i = 0; i < shown; ++i) result["evidence"].push_back(printable(finding.evidence[i]));
  if (shown < finding.evidence.size())
    result["evidence"].push_back(fmt::format("and {} more", finding.evidence.size() - shown));
  return result;
}

json judge(const Facts& facts) {
  Findings findings;
  for (const auto check :
       {check_daemon, check_sources, check_presence, check_devices, check_events, check_jobs, check_disks})
    check(facts, findings);
  json document{{"version", version()},
                {"timestamp_seconds", unix_seconds_now()},
                {"source", facts.from_daemon ? "daemon" : "local"},
                {"devices", json::array()},
                {"findings", json::array()}};
  for (const char* key : {"host", "rootfs"}) {
    if (facts.status.contains(key)) document[key] = facts.status.at(key);
  }
  for (const json& device : list_at(facts.status, "devices"))
    document["devices"].push_back(device.value("name", ""));
  for (const Finding& finding : findings.sorted()) document["findings"].push_back(finding_json(finding));
  return document;
}

}  // namespace
}  // namespace npud::doctor

nlohmann::json npud::diagnose(const std::string& socket, const LocalSettings& local) {
  return doctor::judge(doctor::gather_facts(socket, local));
}
