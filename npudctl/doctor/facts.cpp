#include "npudctl/doctor/facts.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "collectors/registry.h"
#include "config/locations.h"
#include "core/base/shell.h"
#include "core/host/linux_host.h"
#include "npudctl/daemon_or_local.h"

namespace npud::doctor {
namespace {

constexpr size_t kProfilesJudged = 16;
constexpr auto kSearchTimeout = std::chrono::seconds(5);

template <typename Reply>
Reply answer_to(const std::string& route, Result<Reply> reply, Facts& facts) {
  if (!reply) facts.unanswered.push_back(route + ": " + reply.error().message);
  return std::move(reply).value_or({});
}

// The daemon runs on what it once read, but its next start reads the file as it is now.
void recheck_daemons_file(const LocalSettings& local, Facts& facts) {
  const bool named = !local.config_file.empty();
  facts.config_file = named ? local.config_file : facts.status.config_file;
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

// A mistake in the configuration is a finding, and no reason to stop.
Result<std::unique_ptr<Backend>> open_despite_mistakes(const LocalSettings& local, Facts& facts) {
  const auto rootfs = resolve_rootfs(local.rootfs.empty() ? "/" : local.rootfs);
  if (!rootfs) {
    facts.config_error = rootfs.error();
    return rootfs.error();
  }
  const Config config = load_or_default(local.config_file, facts);
  return {std::make_unique<LocalBackend>(std::make_shared<Engine>(builtin_collectors(), config, *rootfs),
                                         config, Look::kAtEverything)};
}

std::vector<UnboundDevice> find_unbound_devices(const Status& status) {
  std::vector<UnboundDevice> found;
  Deadline deadline;
  LinuxHost host(status.rootfs, deadline);
  deadline.start(kSearchTimeout);
  for (const CollectorState& collector : status.collectors) {
    const DoctorRules& rules = spec_named(collector.name).doctor;
    if (rules.find_unbound && collector.state != Activity::kDisabled)
      std::ranges::move(rules.find_unbound(host), std::back_inserter(found));
  }
  deadline.finish();
  return found;
}

std::vector<Disk> group_by_disk(const std::vector<ShownArtifact>& artifacts) {
  std::map<std::optional<dev_t>, Disk> disks;
  Deadline deadline;
  deadline.start(kSearchTimeout);
  for (const ShownArtifact& artifact : artifacts) {
    const std::string& path = artifact.path;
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

Facts gather_facts(const BackendSettings& settings) {
  Facts facts;
  DaemonOrLocal backend(settings, StandIn::kIfItFails,
                        [&] { return open_despite_mistakes(settings.local, facts); });
  auto status = backend.status();
  facts.daemon_error = backend.daemon_error();
  facts.options = option_text("--socket", settings.socket);
  if (!status) return facts;
  facts.has_status = true;
  facts.status = std::move(*status);
  facts.from_daemon = !backend.is_local();
  if (facts.from_daemon) {
    recheck_daemons_file(settings.local, facts);
  } else {
    facts.options += option_text("--path.rootfs", settings.local.rootfs) +
                     option_text("--config.file", settings.local.config_file);
  }
  facts.config = answer_to("/v1/config", backend.config(), facts);
  facts.events =
      answer_to("/v1/events", backend.events({.since = unix_seconds_now() - kDaySeconds}), facts).events;
  facts.profiles = answer_to("/v1/profiles", backend.profiles({.limit = kProfilesJudged}), facts);
  facts.disks = group_by_disk(answer_to("/v1/artifacts", backend.artifacts(), facts).artifacts);
  // This machine's bus says nothing of a replayed one.
  if (!facts.status.replay) facts.unbound = find_unbound_devices(facts.status);
  return facts;
}

const CollectorSpec& spec_of_device(const ShownDevice& device) {
  const CollectorSpec& by_vendor = spec_named(device.identity.vendor);
  for (const CollectorSpec& spec : builtin_collectors()) {
    if (std::ranges::count(spec.drivers, device.identity.driver) > 0) return spec;
  }
  return by_vendor;
}

}  // namespace npud::doctor
