#include "npudctl/terminal/event_view.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/base/time.h"
#include "npudctl/terminal/table.h"
#include "npudctl/terminal/units.h"

namespace npud {
namespace {

using nlohmann::json;

constexpr size_t kIndent = 4;

// Never broken, so that it can be copied.
std::string path_line(std::string_view label, const std::string& path) {
  return fmt::format("{:{}}{}{}\n", "", kIndent, label, printable(path, 4200));
}

std::string age_text(double timestamp_seconds) {
  const double age = std::max(unix_seconds_now() - timestamp_seconds, 0.0);
  if (age < 90) return format_rounded(age, "s");
  if (age < 5400) return format_rounded(age, "m", 60);
  return age < 172800 ? format_rounded(age, "h", 3600) : format_rounded(age, "d", 86400);
}

// With its date only if that is not the day of `earlier`.
std::string time_after(double earlier, double seconds) {
  const std::string text = format_local_time(seconds);
  const bool same_day = text.size() > 11 && text.starts_with(format_local_time(earlier).substr(0, 11));
  return same_day ? text.substr(11) : text;
}

// "3 times, the last at 10:04:12; ended at 10:09:30"
std::string course_text(const json& event) {
  const double first = event.value("timestamp_seconds", 0.0);
  std::vector<std::string> parts;
  if (event_count(event) > 1) {
    parts.push_back(fmt::format("{} times, the last at {}", event_count(event),
                                time_after(first, event_last_seconds(event))));
  }
  if (event.value("ongoing", false)) parts.emplace_back("still going on");
  if (const Figure end = figure_at(event, "end_timestamp_seconds"))
    parts.push_back("ended at " + time_after(first, *end));
  return join(parts, "; ");
}

}  // namespace

int64_t event_count(const json& event) {
  return event.value("count", int64_t{1});
}

double event_last_seconds(const json& event) {
  return event.value("last_timestamp_seconds", event.value("timestamp_seconds", 0.0));
}

std::string event_kind(const json& event) {
  return event.value("kind", "") + (event_count(event) > 1 ? fmt::format(" x{}", event_count(event)) : "") +
         (event.contains("end_timestamp_seconds") ? " (ended)" : "");
}

std::string event_subject(const json& event) {
  return event.value("device", event.value("vendor", ""));
}

std::string event_code(const json& event) {
  const std::string name = event.value("code_name", "");
  return std::string(trim(event.value("code", "") + " " + (name == event.value("code", "") ? "" : name)));
}

std::string event_process(const json& event) {
  if (!event.contains("pid")) return event.value("source", "");
  return fmt::format("{}[{}]", event.value("command", event.value("source", "")), event.value("pid", 0));
}

std::string render_event(const json& event, const Terminal& terminal) {
  std::string text = fmt::format("{}  {}  {}  {}\n", format_local_time(event.value("timestamp_seconds", 0.0)),
                                 terminal.paint(printable(event_subject(event)), Style::kBold),
                                 terminal.paint(printable(event.value("kind", "")), Style::kBad),
                                 printable(event_process(event)));
  const auto add = [&](const std::string& line) { text += wrap(line, terminal.columns, kIndent); };
  if (const std::string course = course_text(event); !course.empty()) add(course);
  if (event.contains("code"))
    add("code " + event_code(event) + (event.contains("meaning") ? ": " + event.value("meaning", "") : ""));
  if (event.value("redacted", false)) add("(the text is for its owner, root and the npud group)");
  if (event.contains("message")) add("> " + event.value("message", ""));
  for (const auto& [name, value] : event.value("details", std::map<std::string, std::string>()))
    add(name + ": " + value);
  if (event.contains("path")) {
    const std::string offset = event.contains("offset_bytes")
                                   ? fmt::format(" at byte {}", event.value("offset_bytes", int64_t{0}))
                                   : "";
    text += path_line("log: ", event.value("path", "") + offset);
  }
  for (const std::string& file : event.value("files", std::vector<std::string>()))
    text += path_line("file: ", file);
  if (event.contains("files_note")) add("files: " + event.value("files_note", ""));
  return text;
}

std::string render_event_table(const json& events, const Terminal& terminal) {
  Table table{
      {{"RECENT EVENTS"}, {"DEVICE", false, 10}, {"KIND"}, {"CODE", false, 10}, {"SOURCE", false, 10}}};
  for (const json& event : events) {
    table.rows.push_back({{format_local_time(event_last_seconds(event)).substr(5)},
                          {event_subject(event)},
                          {event_kind(event), Style::kBad},
                          {event_code(event)},
                          {event_process(event)}});
  }
  return table.render(terminal);
}

std::string render_artifacts(const json& artifacts, bool with_parts, const Terminal& terminal) {
  std::string text;
  for (const json& artifact : artifacts) {
    const char* at_least = artifact.value("truncated", false) ? "at least " : "";
    text +=
        fmt::format("{}  {}{} in {} files, last written {} ago\n",
                    terminal.paint(printable(artifact.value("vendor", "") + " " + artifact.value("kind", "")),
                                   Style::kBold),
                    at_least, format_bytes(figure_at(artifact, "bytes")), artifact.value("files", int64_t{0}),
                    age_text(artifact.value("newest_timestamp_seconds", 0.0)));
    text +=
        path_line("", artifact.value("path", fmt::format("(of uid {})", artifact.value("owner_uid", 0U))));
    if (artifact.contains("summary")) text += wrap(artifact.value("summary", ""), terminal.columns, kIndent);
    if (!with_parts) continue;
    for (const auto& [name, items] :
         artifact.value("parts", std::map<std::string, std::vector<std::string>>())) {
      text += path_line("  ", name + "  " + join(items, " "));
    }
  }
  return text;
}

}  // namespace npud
