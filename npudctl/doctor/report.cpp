#include "npudctl/doctor/report.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"

namespace npud {
namespace {

using doctor::Severity;

std::string painted_lines(const std::string& text, Style style, const Terminal& terminal) {
  std::string result;
  for (const std::string_view line : split_lines(text)) result += terminal.paint(line, style) + "\n";
  return result;
}

std::string render_finding(const doctor::Finding& finding, const Terminal& terminal) {
  Style style = finding.severity == Severity::kError ? Style::kBad : Style::kWarning;
  if (finding.severity == Severity::kInfo) style = Style::kBold;
  const std::string title =
      fmt::format("{}: {} [{}]", name_of(finding.severity), finding.message, finding.id.text);
  std::string text = painted_lines(wrap(title, terminal.columns), style, terminal);
  for (const auto& line : finding.evidence) text += wrap("- " + line, terminal.columns, 2);
  // The command stands alone and unbroken, so that selecting its line copies just that.
  return text + wrap(finding.advice, terminal.columns, 2) + "      " +
         terminal.paint(finding.fix, Style::kBold) + "\n\n";
}

bool has_finding(const Diagnosis& diagnosis, doctor::FindingId id) {
  return std::ranges::any_of(diagnosis.findings,
                             [&](const doctor::Finding& finding) { return finding.id.index == id.index; });
}

std::string render_verdict(const Diagnosis& diagnosis, const Terminal& terminal) {
  const size_t errors = diagnosis.count(Severity::kError);
  const size_t warnings = diagnosis.count(Severity::kWarning);
  if (errors + warnings > 0)
    return terminal.paint(counted(errors, "error") + ", " + counted(warnings, "warning") + ".", Style::kBold);
  if (!diagnosis.status || diagnosis.status->devices.empty())
    return terminal.paint("No NPU was found, so none was checked.", Style::kWarning);
  if (has_finding(diagnosis, "view_limited"))
    return terminal.paint("No error or warning, but not everything could be checked.", Style::kBold);
  if (has_finding(diagnosis, "recent_failures"))
    return terminal.paint("No error or warning now, but failures were logged.", Style::kBold);
  return terminal.paint("No problem found.", Style::kGood);
}

}  // namespace

std::string render_diagnosis(const Diagnosis& diagnosis, const Terminal& terminal) {
  std::string text;
  for (const auto& finding : diagnosis.findings) text += render_finding(finding, terminal);
  text += render_verdict(diagnosis, terminal) + "\n";
  if (!diagnosis.status) return text + terminal.paint("No device was checked.", Style::kDim) + "\n";
  const Status& status = *diagnosis.status;
  return text +
         painted_lines(wrap(fmt::format("Checked {} on {}{}, {}.", counted(status.devices.size(), "device"),
                                        status.host, status.rootfs == "/" ? "" : " (" + status.rootfs + ")",
                                        diagnosis.source == Origin::kDaemon ? "through the daemon"
                                                                            : "without the daemon"),
                            terminal.columns),
                       Style::kDim, terminal);
}

}  // namespace npud
