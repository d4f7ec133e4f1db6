#include "daemon/settings.h"

#include "collectors/registry.h"
#include "daemon/web/policy_watch.h"
#include "engine/recording/replay.h"

namespace npud {
namespace {

// The recorded input suits only the recorded collectors' settings, so a file gives just the address.
Result<Config> load_for_replay(const Replay& replay, const std::string& file) {
  auto config = replay.config(builtin_collectors());
  if (!config || file.empty()) return config;
  const auto own = load_config(file, builtin_collectors());
  if (!own) return own.error();
  config->listen_address = own->listen_address;
  return config;
}

}  // namespace

Result<Configuration> Settings::load() const {
  auto config =
      replay ? load_for_replay(*replay, config_file) : load_config(config_file, builtin_collectors());
  if (!config) return config.error();
  if (listen_address) config->listen_address = *listen_address;
  const auto web = load_web_policy(web_config_file);
  if (!web) return web.error();
  return Configuration{*config, *web};
}

}  // namespace npud
