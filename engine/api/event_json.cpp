#include "engine/api/event_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/logs/rule_book.h"
#include "core/base/text.h"

namespace npud {
namespace {

using nlohmann::json;

void put_text(json& object, const char* key, const std::string& text) {
  if (!text.empty()) object[key] = printable(text, 4096);
}

json details_json(const Details& details) {
  json result = json::object();
  for (const auto& [name, value] : details) result[printable(name)] = printable(value);
  return result;
}

json event_json(const Event& event, const Registry& registry, const Viewer& viewer) {
  // Status tells everyone what polls find.
  const bool redacted = !viewer.may_see(event.owner) && !event.is_polled();
  json result{{"id", std::max(event.id, event.latest_id)},
              {"timestamp_seconds", event.timestamp_seconds},
              {"count", event.count},
              {"last_timestamp_seconds", event.last_seconds()},
              {"vendor", event.vendor},
              {"kind", name_of(event.kind)},
              {"redacted", redacted}};
  if (event.latest_id > event.id) result["first_id"] = event.id;
  if (event.ongoing) result["ongoing"] = true;
  if (event.end_timestamp_seconds && !event.ongoing)
    result["end_timestamp_seconds"] = *event.end_timestamp_seconds;
  put_text(result, "device", event.device);
  put_text(result, "code", event.code);
  put_text(result, "code_name", event.code_name);
  put_text(result, "command", event.command);
  put_text(result, "source", event.source);
  if (event.pid != 0) result["pid"] = event.pid;
  if (event.owner) result["owner_uid"] = *event.owner;
  const auto vendor = std::ranges::find(registry, event.vendor, &CollectorSpec::name);
  if (!event.code.empty() && vendor != registry.end()) {
    if (const auto explanation = explain(*vendor, event.code)) result["meaning"] = explanation->meaning;
  }
  if (redacted) return result;

  put_text(result, "message", event.message);
  put_text(result, "path", event.path);
  if (event.owner && event.path.starts_with('/')) result["offset_bytes"] = event.offset;
  if (!event.owner && event.path == "/dev/kmsg") result["kernel_sequence"] = event.offset;
  result["details"] = details_json(event.details);
  result["files"] = json::array();
  for (const std::string& file : event.files) result["files"].push_back(printable(file, 4096));
  put_text(result, "files_note", event.files_note);
  return result;
}

json artifact_json(const Artifact& artifact, const Viewer& viewer) {
  json result{
      {"vendor", artifact.vendor},       {"kind", artifact.kind},
      {"owner_uid", artifact.owner},     {"files", artifact.files},
      {"bytes", artifact.bytes},         {"newest_timestamp_seconds", artifact.newest_timestamp_seconds},
      {"truncated", artifact.truncated}, {"redacted", !viewer.may_see(artifact.owner)}};
  if (!viewer.may_see(artifact.owner)) return result;
  put_text(result, "path", artifact.path);
  put_text(result, "summary", artifact.summary);
  result["details"] = details_json(artifact.details);
  result["parts"] = json::object();
  for (const auto& [name, items] : artifact.parts) {
    json& list = result["parts"][printable(name)] = json::array();
    for (const std::string& item : items) list.push_back(printable(item));
  }
  return result;
}

}  // namespace

json events_json(const std::vector<Event>& events, const Registry& registry, const Viewer& viewer) {
  json result = json::array();
  for (const Event& event : events) result.push_back(event_json(event, registry, viewer));
  return result;
}

json artifacts_json(const std::vector<Artifact>& artifacts, const Viewer& viewer) {
  json result = json::array();
  for (const Artifact& artifact : artifacts) result.push_back(artifact_json(artifact, viewer));
  return result;
}

}  // namespace npud
