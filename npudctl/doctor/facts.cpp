#include "npudctl/doctor/facts.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "analysis/profiles/profile_json.h"
#include "collectors/registry.h"
#include "config/config_json.h"
#include "config/locations.h"
#include "core/base/shell.h"
#include "core/host/linux_host.h"
#include "engine/api/status_json.h"
#include "npudctl/client.h"
#include "npudctl/local_engine.h"

namespace npud::doctor {
namespace {

constexpr double kDaySeconds = 24 * 3600;
constexpr size_t kProfilesJudged = 16;
constexpr auto kSearchTimeout = std::chrono::seconds(5);

// Gives the artifacts.
json ask_daemon(const Client& client, Facts& facts) {
  const auto ask = [&](const std::string& target) {
    auto reply = client.get(target);
    if (!reply) facts.unanswered.push_back(target + ": " + reply.error().message);
    return std::move(reply).value_or(json::object());
  };
  facts.config = ask("/v1/config");
  facts.events =
      list_at(ask(fmt::format("/v1/events?since={:.0f}", unix_seconds_now() - kDaySeconds)), "events");
  facts.profiles = list_at(ask(fmt::format("/v1/profiles?limit={}", kProfilesJudged)), "profiles");
  return list_at(ask("/v1/artifacts"), "artifacts");
}

// The daemon runs on what it once read, but its next start reads the file as it is now.
void recheck_daemons_file(const LocalSettings& local, Facts& facts) {
  const bool named = !local.config_file.empty();
  facts.config_file = named ? local.config_file : facts.status.value("config_file", "");
  if (!named && !facts.config_file.starts_with('/')) return;
  const auto config = load_config(facts.config_file, builtin_collectors());
  // The daemon may have other rights, or other mounts.
  const bool out_of_reach =
      config.failed_with(ErrorKind::kPermission) || config.failed_with(ErrorKind::kNotFound);
  if (!config && (named || !out_of_reach)) facts.config_error = config.error();
}

Config load_or_default(const std::string& file, Facts& facts) {
  facts.config_file = file;
  auto config = load_config(file, builtin_collectors());
  if (config) {
    facts.port = find_port_trouble(config->listen_address);
  } else if (file.empty() && config.failed_with(ErrorKind::kPermission)) {
    facts.unanswered.push_back(config.error().message);
  } else {
    facts.config_error = config.error();
  }
  return std::move(config).value_or(default_config(builtin_collectors()));
}

// Gives the artifacts.
json look_by_itself(const LocalSettings& local, Facts& facts) {
  spdlog::set_level(spdlog::level::off);
  const auto rootfs = resolve_rootfs(local.rootfs.empty() ? "/" : local.rootfs);
  if (!rootfs) {
    facts.config_error = rootfs.error();
    return json::array();
  }
  const Config config = load_or_default(local.config_file, facts);
  Engine engine(builtin_collectors(), config, *rootfs);
  engine.poll_once();
  engine.take_second_samples();
  engine.read_logs_once();

  const Viewer caller{.is_operator = true};  // It has read only what the caller could.
  History& history = *engine.logs().history();
  const double since = unix_seconds_now() - kDaySeconds;
  facts.status = status_json(engine.snapshot(), caller);
  facts.config = config_json(config);
  facts.events = events_json(
      history.events([&](const Event& event) { return event.timestamp_seconds >= since; }, EventLog::kLimit),
      builtin_collectors(), caller);
  for (const KeptProfile& kept : history.profiles([](const KeptProfile&) { return true; }, kProfilesJudged)) {
    facts.profiles.push_back(profile_json(report_of(kept.profile, *kept.vendor)));
    facts.profiles.back()["source"] = kept.source;
  }
  return artifacts_json(engine.logs().artifacts(), caller);
}

std::vector<UnboundDevice> find_unbound_devices(const json& status) {
  std::vector<UnboundDevice> found;
  Deadline deadline;
  LinuxHost host(status.value("rootfs", "/"), deadline);
  deadline.start(kSearchTimeout);
  for (const json& collector : list_at(status, "collectors")) {
    const DoctorRules& rules = spec_named(collector.value("name", "")).doctor;
    if (rules.find_unbound && collector.value("state", "") != "disabled")
      std::ranges::move(rules.find_unbound(host), std::back_inserter(found));
  }
  deadline.finish();
  return found;
}

std::vector<Disk> group_by_disk(const json& artifacts) {
  std::map<std::optional<dev_t>, Disk> disks;
  Deadline deadline;
  deadline.start(kSearchTimeout);
  for (const json& artifact : artifacts) {
    const std::string path = artifact.value("path", "");
    struct stat file{};
    struct statvfs space{};
    const bool known =
        deadline.admit(path) && ::stat(path.c_str(), &file) == 0 && ::statvfs(path.c_str(), &space) == 0;
    Disk& disk = disks[known ? std::optional(file.st_dev) : std::nullopt];
    disk.artifacts.push_back(artifact);
    if (!known || space.f_blocks == 0) continue;
    disk.free_bytes = static_cast<double>(space.f_bavail) * static_cast<double>(space.f_frsize);
    disk.total_bytes = static_cast<double>(space.f_blocks) * static_cast<double>(space.f_frsize);
  }
  deadline.finish();
  std::vector<Disk> result;
  result.reserve(disks.size());
  for (auto& entry : disks) result.push_back(std::move(entry.second));
  return result;
}

std::string option_text(const char* name, const std::string& value) {
  return value.empty() ? "" : fmt::format(" {} {}", name, shell_word(value));
}

}  // namespace

Facts gather_facts(const std::string& socket, const LocalSettings& local) {
  Facts facts;
  const Client client(socket);
  // A daemon found by default would answer about another tree than the one asked for.
  if (!local.given() || !socket.empty()) {
    auto status = client.get("/v1/status");
    facts.from_daemon = static_cast<bool>(status);
    if (status) {
      facts.status = std::move(*status);
    } else {
      facts.daemon_error = status.error();
    }
  }
  facts.options = option_text("--socket", socket);
  // A daemon that was named may watch another machine than this.
  if (facts.daemon_error && client.is_named() && !local.given()) return facts;
  if (facts.from_daemon) {
    recheck_daemons_file(local, facts);
  } else {
    facts.options +=
        option_text("--path.rootfs", local.rootfs) + option_text("--config.file", local.config_file);
  }
  facts.disks = group_by_disk(facts.from_daemon ? ask_daemon(client, facts) : look_by_itself(local, facts));
  // This machine's bus says nothing of a replayed one.
  if (!facts.status.value("replay", false)) facts.unbound = find_unbound_devices(facts.status);
  return facts;
}

const json& list_at(const json& object, const char* key) {
  static const json none = json::array();
  return object.contains(key) && object.at(key).is_array() ? object.at(key) : none;
}

const CollectorSpec& spec_named(const std::string& name) {
  static const CollectorSpec none;
  const auto spec = std::ranges::find(builtin_collectors(), name, &CollectorSpec::name);
  return spec == builtin_collectors().end() ? none : *spec;
}

const CollectorSpec& spec_of_device(const json& device) {
  const CollectorSpec& by_vendor = spec_named(device.value("vendor", ""));
  for (const CollectorSpec& spec : builtin_collectors()) {
    if (std::ranges::count(spec.drivers, device.value("driver", "")) > 0) return spec;
  }
  return by_vendor;
}

}  // namespace npud::doctor
