#include "npudctl/local_engine.h"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "analysis/profiles/findings.h"
#include "collectors/registry.h"
#include "config/locations.h"
#include "engine/api/reply_json.h"
#include "engine/api/shown.h"

namespace npud {
namespace {

ProfileVerdict verdict_on(const KeptProfile& kept) {
  ProfileVerdict verdict{kept.source};
  const Profile& profile = kept.profile;
  const Profile unknown_load;
  const auto layers = profile.models.empty() ? std::vector<Layer>() : profile.models[0].layers();
  for (const ProfileFinding& cause :
       find_causes(profile.predates_latest_load(0) ? unknown_load : profile, layers, kept.vendor->profiles))
    verdict.findings.push_back({cause.id, cause.message, cause.evidence, cause.fix});
  return verdict;
}

}  // namespace

LocalBackend::LocalBackend(std::shared_ptr<Engine> engine, Config config, Look look)
    : engine_(std::move(engine)), config_(std::move(config)), look_(look) {
  if (look == Look::kContinuously) engine_->start();
  if (look != Look::kAtEverything) return;
  engine_->poll_once();
  engine_->take_second_samples();
  engine_->read_logs_once();
}

Result<std::unique_ptr<Backend>> LocalBackend::open(const LocalSettings& settings, Look look) {
  const auto rootfs = resolve_rootfs(settings.rootfs.empty() ? "/" : settings.rootfs);
  auto config = load_config(settings.config_file, builtin_collectors());
  if (settings.config_file.empty() && config.failed_with(ErrorKind::kPermission)) {
    config = default_config(builtin_collectors());
  }
  if (!rootfs || !config) {
    const Error& error = rootfs ? config.error() : rootfs.error();
    return Error{error.kind, error.message, kUsersMistake};
  }
  auto engine = std::make_shared<Engine>(builtin_collectors(), *config, *rootfs);
  return {std::make_unique<LocalBackend>(std::move(engine), std::move(*config), look)};
}

Result<Status> LocalBackend::status() {
  if (look_ == Look::kWhenAsked) {
    engine_->poll_once();
    engine_->take_second_samples();
  }
  Status status = shown_status(engine_->snapshot(), config_);
  status.source = Origin::kLocal;
  return status;
}

Result<EventList> LocalBackend::events(const EventQuery& query) {
  const auto wanted = [&query, now = unix_seconds_now()](const Event& event) {
    return query.matches(event, now);
  };
  return EventList{shown_events(engine_->logs().history()->events(wanted, query.limit.value_or(SIZE_MAX)))};
}

Result<ArtifactList> LocalBackend::artifacts() {
  if (look_ == Look::kWhenAsked) {
    engine_->poll_once();
    engine_->logs().scan_artifacts_once();
  }
  return ArtifactList{shown_artifacts(engine_->logs().artifacts())};
}

Result<RecentHistory> LocalBackend::history() {
  return parse_reply<RecentHistory>({{"devices", engine_->recent_samples().to_json(Clock::now())}});
}

Result<ProfileVerdicts> LocalBackend::profile_verdicts(size_t limit) {
  ProfileVerdicts verdicts;
  for (const auto& kept : engine_->logs().history()->profiles([](const KeptProfile&) { return true; }, limit))
    verdicts.profiles.push_back(verdict_on(kept));
  return verdicts;
}

Result<std::unique_ptr<Engine>> make_local_engine(const LocalSettings& settings) {
  spdlog::set_level(spdlog::level::off);
  const auto rootfs = resolve_rootfs(settings.rootfs.empty() ? "/" : settings.rootfs);
  if (!rootfs) return rootfs.error();
  auto config = load_config(settings.config_file, builtin_collectors());
  if (settings.config_file.empty() && config.failed_with(ErrorKind::kPermission)) {
    config = default_config(builtin_collectors());
  }
  if (!config) return config.error();
  return std::make_unique<Engine>(builtin_collectors(), *config, *rootfs);
}

}  // namespace npud
