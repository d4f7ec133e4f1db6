#include "npudctl/debug/run_report.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "analysis/profiles/profile_json.h"
#include "collectors/registry.h"
#include "core/base/text.h"
#include "engine/api/event_json.h"
#include "engine/engine.h"
#include "npudctl/profile/input.h"
#include "npudctl/profile/run_outcome.h"
#include "npudctl/profile/text_report.h"
#include "npudctl/terminal/event_view.h"

namespace npud {
namespace {

using nlohmann::json;

constexpr size_t kEventsShown = 10;

void add_events_and_artifacts(const FinishedRun& run, json& report) {
  spdlog::set_level(spdlog::level::off);
  Config config = default_config(builtin_collectors());
  config.logs = {.discover = false, .watch = {{.path = run.folder, .name = run.source, .is_literal = true}}};
  std::error_code no_folder;
  config.artifacts.paths = {run.folder, std::filesystem::current_path(no_folder)};
  Engine engine(builtin_collectors(), config, "/");
  LogWatch& logs = engine.logs();
  logs.read_logs_once();
  logs.scan_artifacts_once();

  const Viewer everything{.is_operator = true};
  const auto events = logs.history()->events([](const Event&) { return true; }, SIZE_MAX);
  report["events"] = events_json(events, builtin_collectors(), everything);
  auto artifacts = logs.artifacts();
  // Their times are whole seconds.
  std::erase_if(artifacts, [&](const Artifact& artifact) {
    return artifact.newest_timestamp_seconds < run.start_seconds - 1;
  });
  report["artifacts"] = artifacts_json(artifacts, everything);
}

}  // namespace

json gather_run_report(const FinishedRun& run, const Client& daemon) {
  json report{
      {"vendor", run.vendor.name}, {"folder", printable(run.folder, 4096)}, {"exit_status", run.exit_status}};
  if (const auto profile = read_profile(run.output_log); profile && *profile)
    report["profile"] = profile_json(**profile);
  add_events_and_artifacts(run, report);
  if (const auto reply = daemon.get(fmt::format("/v1/events?since={:.3f}", run.start_seconds))) {
    for (const json& event : reply->at("events")) {
      // The reply also has conditions that began earlier and merely lasted into the run.
      const bool is_new = event.value("last_timestamp_seconds", run.start_seconds) >= run.start_seconds;
      if (is_new && !event.contains("owner_uid") && event.at("vendor") == run.vendor.name &&
          event.at("kind") != "health_unknown")
        report["events"].push_back(event);
    }
  }
  if (report.contains("profile")) {
  }
  return report;
}

std::string render_run_report(const json& report, const Terminal& terminal) {
  const auto heading = [&](const std::string& title) {
    return "\n" + terminal.paint(title, Style::kBold) + "\n";
  };
  std::string text =
      heading(fmt::format("npudctl debug: the program ended with status {}", report.value("exit_status", 0)));
  text += report.contains("profile") ? "\n" + render_profile(*decode_profile(report.at("profile")), terminal)
                                     : "It printed no profile.\n";

  const json& events = report.at("events");
  text += heading(fmt::format("Events: {}", events.empty() ? "none" : std::to_string(events.size())));
  for (size_t i = 0; i < std::min(events.size(), kEventsShown); ++i)
    text += render_event(events[i], terminal);
  if (events.size() > kEventsShown) text += "The rest are in report.json.\n";

  const json& artifacts = report.at("artifacts");
  text += heading(artifacts.empty() ? "Artifacts: none" : "Artifacts") +
          render_artifacts(artifacts, false, terminal);
  return text + "\nOutput, logs and this report are in " + report.value("folder", "") + "\n";
}

}  // namespace npud
