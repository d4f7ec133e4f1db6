#include "npudctl/bundle/contents.h"

#include <spdlog/spdlog.h>
#include <sys/utsname.h>

#include <iostream>
#include <thread>

#include "collectors/registry.h"
#include "config/config_json.h"
#include "config/locations.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/host/attributes.h"
#include "core/host/linux_host.h"
#include "engine/api/status_json.h"
#include "engine/recording/recorder.h"
#include "engine/recording/recording_json.h"
#include "npudctl/bundle/system_files.h"
#include "npudctl/client.h"
#include "npudctl/doctor/diagnosis.h"

namespace npud {
namespace {

using nlohmann::json;

Result<Recording> daemons_recording(const Client& client) {
  constexpr int kBusy = -429;
  const TimePoint give_up = Clock::now() + kLongestRecordingTime;
  for (bool first = true;; first = false) {
    const auto reply = client.post("/v1/recording", kLongestRecordingTime + std::chrono::seconds(10));
    if (reply) return decode_recording(*reply);
    if (reply.error().code != kBusy || Clock::now() > give_up) return reply.error();
    if (first) std::cerr << "npudctl: waiting: " << printable(reply.error().message) << '\n';
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
  }
}

// Says whether it gave everything.
Result<bool> ask_daemon(const Client& client, BundleContents& contents) {
  for (const std::string name : {"status", "events", "artifacts", "config"}) {
    auto reply = client.get("/v1/" + name);
    if (!reply) {
      if (!Client::means_no_daemon(reply.error())) contents.notes.push_back(reply.error().message);
      return false;
    }
    if (reply->value("replay", false)) return Error{.message = "this npud replays a bundle; send that one"};
    contents.documents[name] = std::move(*reply);
  }
  auto recording = daemons_recording(client);
  if (!recording) {
    contents.notes.push_back("npudctl recorded the input, since npud did not: " + recording.error().message);
    return false;
  }
  contents.recording = std::move(*recording);
  return true;
}

// Adds what the daemon has not given.
MaybeError look_at_machine(const LocalSettings& local, const std::string& rootfs, BundleContents& contents) {
  const Registry& registry = builtin_collectors();
  auto config = load_config(local.config_file, registry);
  if (config.failed_with(ErrorKind::kNotFound)) return config.error();
  if (!config) {  // Which may be the very thing to report.
    contents.notes.push_back("the default configuration was used: " + config.error().message);
    config = default_config(registry);
  }
  const Viewer caller{.is_operator = true};  // The kernel has judged each read.
  Recorder recorder(registry, *config, rootfs);
  recorder.run();
  contents.recording = recorder.recording(caller);

  Engine& engine = recorder.engine();
  engine.read_logs_once();
  const Snapshot snapshot = engine.snapshot();
  contents.recording.logs = snapshot.logs;
  json status = status_json(snapshot, caller);
  status["source"] = "local";
  const auto events =
      engine.logs().history()->events.find([](const Event&) { return true; }, EventLog::kLimit);
  contents.documents.insert(
      {{"status", status},
       {"events", json{{"events", events_json(events, registry, caller)}}},
       {"artifacts", json{{"artifacts", artifacts_json(engine.logs().artifacts(), caller)}}},
       {"config", config_json(*config)}});
  return std::nullopt;
}

json versions_of(const json& status, const std::string& rootfs) {
  json versions{{"npudctl", version()}, {"devices", json::array()}};
  if (status.value("source", "") == "daemon") versions["npud"] = status.value("version", "");
  if (utsname system{}; ::uname(&system) == 0) {
    versions["kernel"] = printable(system.release);
    versions["architecture"] = printable(system.machine);
  }
  Deadline deadline;
  deadline.start(std::chrono::seconds(2));
  LinuxHost host(rootfs, deadline);
  if (const auto os = parse_os_name(read_text(host, "/etc/os-release"))) versions["os"] = *os;
  if (const std::string board = read_text(host, "/sys/firmware/devicetree/base/model"); !board.empty())
    versions["board"] = printable(board);
  for (const json& device : status.at("devices")) {
    json& entry = versions["devices"].emplace_back(json::object());
    for (const char* key : {"name", "model", "driver", "driver_version", "firmware_version"}) {
      if (device.contains(key)) entry[key] = device.at(key);
    }
  }
  return versions;
}

}  // namespace

Result<BundleContents> gather_contents(const std::string& socket, const LocalSettings& local) {
  spdlog::set_level(spdlog::level::off);  // What the daemon would log is in the documents.
  const auto own_rootfs = resolve_rootfs(local.rootfs.empty() ? "/" : local.rootfs);
  if (!own_rootfs) return own_rootfs.error();

  BundleContents contents;
  const auto complete = !local.given() || !socket.empty() ? ask_daemon(Client(socket), contents) : false;
  if (!complete) return complete.error();
  if (!*complete) {
    if (auto error = look_at_machine(local, *own_rootfs, contents)) return *error;
  }
  if (contents.recording.truncated) contents.notes.emplace_back("the recorded input reached its size limit");

  const json& status = contents.documents.at("status");
  // A daemon in a container knows the machine by a path that does not exist here.
  contents.rootfs = resolve_rootfs(status.value("rootfs", "/")).value_or(*own_rootfs);
  contents.documents["versions"] = versions_of(status, contents.rootfs);
  contents.documents["findings"] = diagnose(socket, local);
  const json watched = contents.documents.at("config").value("/logs/watch"_json_pointer, json::array());
  contents.excerpts = log_excerpts(contents.documents.at("events").at("events"), watched, contents.rootfs);
  return contents;
}

}  // namespace npud
