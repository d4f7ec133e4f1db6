#include "npudctl/bundle/bundle.h"

#include <fmt/core.h>

#include "core/base/version.h"
#include "engine/api/status_json.h"
#include "engine/recording/bundle_reader.h"
#include "engine/recording/recording_json.h"

namespace npud {
namespace {

using nlohmann::json;

struct BundleMember {
  std::string name;
  std::string description;
  std::string content;
};

std::vector<BundleMember> members_of(const BundleContents& contents) {
  const auto document = [&](const std::string& name, const char* description) {
    return BundleMember{name + ".json", description, json_text(contents.documents.at(name))};
  };
  return {document("status", "devices, processes and collectors"),
          document("findings", "what npudctl doctor found"),
          document("events", "the event history"),
          {"logs.txt",
           contents.with_context ? "all log lines around each event" : "vendors' log lines around each event",
           contents.log_lines},
          document("artifacts", "a list of the debug dumps found"),
          document("config", "the configuration in force"),
          document("versions", "npud, system, drivers and firmware"),
          {kRecordingMember, "two polls of raw input, for npud --replay",
           json_text(recording_json(contents.recording))}};
}

json manifest_of(const std::vector<BundleMember>& members, const std::vector<Dump>& dumps, json notes) {
  json listed = json::array();
  for (const auto& [name, description, content] : members) {
    listed.push_back({{"name", name}, {"bytes", content.size()}, {"description", description}});
    if (name == kRecordingMember &&
        (content.size() > kLargestRecordingBytes || !parse_untrusted_json(content)))
      notes.push_back("the recorded input is too large for npud --replay");
  }
  for (const Dump& dump : dumps) {
    listed.push_back({{"name", dump.member + "/"},
                      {"bytes", dump.bytes},
                      {"description", fmt::format("a debug dump, unchanged; files: {}", dump.files)}});
    if (dump.left_out > 0)
      notes.push_back(fmt::format("{}: links and special files left out: {}", dump.member, dump.left_out));
  }
  return {
      {"format", kBundleFormat}, {"version", version()}, {"members", listed}, {"notes", std::move(notes)}};
}

}  // namespace

Result<json> write_bundle(const BundleContents& contents, bool names_replaced, const std::vector<Dump>& dumps,
                          ArchiveWriter& writer, const std::function<void(int64_t)>& copied) {
  const time_t now = std::time(nullptr);
  std::vector<BundleMember> members = members_of(contents);
  json manifest = manifest_of(members, dumps, contents.notes);
  manifest["timestamp_seconds"] = now;
  manifest["names_replaced"] = names_replaced;
  manifest["with_context"] = contents.with_context;
  manifest["log_lines_left_out"] = contents.lines_left_out;
  manifest["source"] = contents.documents.at("status").value("source", "");
  members.insert(members.begin(), {kManifestMember, "", json_text(manifest)});

  for (const BundleMember& member : members) {
    if (auto error = writer.begin(member.name, S_IFREG | 0644U, std::ssize(member.content), now))
      return *error;
    if (auto error = writer.write(member.content)) return *error;
  }
  // Last, so that a replay need not unpack them.
  for (const Dump& dump : dumps) {
    if (auto error = write_dump(dump, writer, copied)) return *error;
  }
  const auto bytes = writer.finish();
  if (!bytes) return bytes.error();
  manifest["bytes"] = *bytes;
  return manifest;
}

}  // namespace npud
