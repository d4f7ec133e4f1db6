#include "npudctl/doctor/diagnosis.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/base/version.h"
#include "npudctl/doctor/checks.h"

namespace npud {
namespace {

constexpr size_t kMostEvidenceLines = 20;
constexpr size_t kLongestFixBytes = 32768;  // Beyond any quoted path, so that no command is cut.

void make_fit_to_show(doctor::Finding& finding) {
  if (const size_t lines = finding.evidence.size(); lines > kMostEvidenceLines) {
    finding.evidence.resize(kMostEvidenceLines);
    finding.evidence.push_back(fmt::format("and {} more", lines - kMostEvidenceLines));
  }
  for (std::string& line : finding.evidence) line = printable(line);
  for (std::string& name : finding.devices) name = printable(name);
  finding.message = printable(finding.message);
  finding.advice = printable(finding.advice);
  finding.fix = printable(finding.fix, kLongestFixBytes);
}

}  // namespace

Diagnosis diagnose(const BackendSettings& settings) {
  doctor::Facts facts = doctor::gather_facts(settings);
  doctor::Findings findings;
  for (const auto check :
       {doctor::check_daemon, doctor::check_sources, doctor::check_presence, doctor::check_devices,
        doctor::check_events, doctor::check_jobs, doctor::check_disks})
    check(facts, findings);
  Diagnosis diagnosis{.source = facts.from_daemon ? Origin::kDaemon : Origin::kLocal,
                      .findings = findings.sorted()};
  if (facts.has_status) diagnosis.status = std::move(facts.status);
  std::ranges::for_each(diagnosis.findings, make_fit_to_show);
  return diagnosis;
}

nlohmann::json diagnosis_json(const Diagnosis& diagnosis) {
  nlohmann::json document{{"version", version()},
                          {"timestamp_seconds", unix_seconds_now()},
                          {"source", name_of(diagnosis.source)},
                          {"devices", nlohmann::json::array()},
                          {"findings", nlohmann::json::array()}};
  if (diagnosis.status) {
    document["host"] = printable(diagnosis.status->host);
    document["rootfs"] = printable(diagnosis.status->rootfs);
    for (const ShownDevice& device : diagnosis.status->devices)
      document["devices"].push_back(printable(device.name));
  }
  for (const doctor::Finding& finding : diagnosis.findings) {
    document["findings"].push_back({{"id", finding.id.text},
                                    {"severity", name_of(finding.severity)},
                                    {"message", finding.message},
                                    {"evidence", finding.evidence},
                                    {"advice", finding.advice},
                                    {"fix", finding.fix},
                                    {"devices", finding.devices}});
  }
  return document;
}

}  // namespace npud
