#include <iostream>
#include <nlohmann/json.hpp>

#include "engine/api/status_json.h"
#include "npudctl/commands/command.h"

namespace npud {
namespace {

constexpr int kConfigurationRefused = -422;

int run_reload(const GlobalOptions& options) {
  const auto reply = Client(options.socket).post("/v1/reload");
  if (reply) {
    std::cout << (options.json ? json_text(*reply) : "Configuration reloaded.\n");
    return 0;
  }
  if (reply.error().code != kConfigurationRefused) return fail(reply.error());
  return fail({.message = reply.error().message + "\nthe previous configuration stays in force"},
              kWrongUsage);
}

}  // namespace

Command reload_command(CLI::App& program) {
  return {program.add_subcommand("reload", "Apply the configuration file again"), run_reload};
}

}  // namespace npud
