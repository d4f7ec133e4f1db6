#include "npudctl/commands/command.h"

namespace npud {
namespace {

int run_reload(const GlobalOptions& options) {
  if (const auto error = Client(options.socket).reload()) return fail(*error);
  std::cout << (options.json ? json_text({{"reloaded", true}}) : "Configuration reloaded.\n");
  return 0;
}

}  // namespace

Command reload_command(CLI::App& program) {
  return {program.add_subcommand("reload", "Apply the configuration file again"), run_reload};
}

}  // namespace npud
