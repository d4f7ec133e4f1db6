#pragma once

#include <memory>
#include <optional>
#include <string>

#include "config/config.h"
#include "config/web_config.h"

namespace npud {

class Replay;

// What the files say.
struct Configuration {
  Config config;
  WebConfig web;
};

// What the command line decided.
struct Settings {
  std::string config_file;
  std::optional<ListenAddress> listen_address;
  std::string web_config_file;
  std::string control_socket;
  std::string rootfs = "/";
  std::string state_folder;
  std::shared_ptr<Replay> replay;  // In place of the machine.

  // Reads the files, and lets the flags win over them.
  Result<Configuration> load() const;
};

}  // namespace npud
