#include "npudctl/doctor/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/text.h"

namespace npud {
namespace {

std::string counted(size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string painted_lines(const std::string& text, Style style, const Terminal& terminal) {
  std::string result;
  for (const std::string_view line : split_lines(text)) result += terminal.paint(line, style) + "\n";
  return result;
}

std::string render_finding(const nlohmann::json& finding, const Terminal& terminal) {
  const std::string severity = finding.at("severity");
  Style style = severity == "error" ? Style::kBad : Style::kWarning;
  if (severity == "info") style = Style::kBold;
  const std::string title =
      fmt::format("{}: {} [{}]", severity, finding.value("message", ""), finding.value("id", ""));
  std::string text = painted_lines(wrap(title, terminal.columns), style, terminal);
  for (const auto& line : finding.at("evidence"))
    text += wrap("- " + line.get<std::string>(), terminal.columns, 2);
  // The command stands alone and unbroken, so that selecting its line copies just that.
  return text + wrap(finding.value("advice", ""), terminal.columns, 2) + "      " +
         terminal.paint(finding.value("fix", ""), Style::kBold) + "\n\n";
}

bool has_finding(const nlohmann::json& diagnosis, const std::string& id) {
  return std::ranges::any_of(diagnosis.at("findings"),
                             [&](const nlohmann::json& finding) { return finding.value("id", "") == id; });
}

std::string render_verdict(const nlohmann::json& diagnosis, const Terminal& terminal) {
  const size_t errors = count_findings(diagnosis, "error");
  const size_t warnings = count_findings(diagnosis, "warning");
  if (errors + warnings > 0)
    return terminal.paint(counted(errors, "error") + ", " + counted(warnings, "warning") + ".", Style::kBold);
  if (diagnosis.at("devices").empty())
    return terminal.paint("No NPU was found, so none was checked.", Style::kWarning);
  if (has_finding(diagnosis, "view_limited"))
    return terminal.paint("No error or warning, but not everything could be checked.", Style::kBold);
  if (has_finding(diagnosis, "recent_failures"))
    return terminal.paint("No error or warning now, but failures were logged.", Style::kBold);
  return terminal.paint("No problem found.", Style::kGood);
}

}  // namespace

size_t count_findings(const nlohmann::json& diagnosis, const std::string& severity) {
  return static_cast<size_t>(std::ranges::count_if(
      diagnosis.at("findings"),
      [&](const nlohmann::json& finding) { return finding.value("severity", "") == severity; }));
}

std::string render_diagnosis(const nlohmann::json& diagnosis, const Terminal& terminal) {
  std::string text;
  for (const auto& finding : diagnosis.at("findings")) text += render_finding(finding, terminal);
  text += render_verdict(diagnosis, terminal) + "\n";
  if (!diagnosis.contains("host")) return text + terminal.paint("No device was checked.", Style::kDim) + "\n";
  const std::string root = diagnosis.value("rootfs", "/");
  return text +
         painted_lines(
             wrap(fmt::format(
                      "Checked {} on {}{}, {}.", counted(diagnosis.at("devices").size(), "device"),
                      diagnosis.value("host", "this host"), root == "/" ? "" : " (" + root + ")",
                      diagnosis.at("source") == "daemon" ? "through the daemon" : "without the daemon"),
                  terminal.columns),
             Style::kDim, terminal);
}

}  // namespace npud
