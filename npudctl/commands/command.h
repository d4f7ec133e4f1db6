#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "npudctl/client.h"
#include "npudctl/local_engine.h"

namespace npud {

inline constexpr int kFailure = 1;
inline constexpr int kWrongUsage = 2;

// Options that may stand before or after any command.
struct GlobalOptions {
  std::string socket;
  LocalSettings local;
  bool json = false;
  std::vector<std::string> trailing;  // What follows `debug ... --`, untouched.

  // A daemon found by default would answer about another tree than the one asked for.
  bool prefers_daemon() const { return !local.given() || !socket.empty(); }
};

struct Command {
  CLI::App* arguments;
  std::function<int(const GlobalOptions&)> run;  // Returns the exit status.
};

// Each adds its subcommand to the program.
Command status_command(CLI::App& program);
Command top_command(CLI::App& program);
Command events_command(CLI::App& program);
Command profile_command(CLI::App& program);
Command artifacts_command(CLI::App& program);
Command explain_command(CLI::App& program);
Command debug_command(CLI::App& program);
Command bundle_command(CLI::App& program);
Command doctor_command(CLI::App& program);
Command reload_command(CLI::App& program);
Command poll_command(CLI::App& program);
Command pause_command(CLI::App& program);
Command resume_command(CLI::App& program);

// Prints the error and returns the status.
int fail(const Error& error, int status = kFailure);
// Why the daemon that --socket or NPUD_SOCKET names gives no status; nothing if none is named.
MaybeError silence_of_named_daemon(const GlobalOptions& options);
// An option such as `--interval 500ms`.
CLI::Option* add_duration_option(CLI::App& command, const std::string& name, Duration& value,
                                 const std::string& help);

}  // namespace npud
