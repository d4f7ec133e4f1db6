#include <unistd.h>

#include <thread>

#include "npudctl/commands/command.h"
#include "npudctl/terminal/status_view.h"

namespace npud {
namespace {

struct StatusOptions {
  bool watch = false;
  Duration interval = std::chrono::seconds(1);
};

std::string status_frame(const Result<Status>& status, bool as_json, const Terminal& terminal) {
  if (as_json)
    return (status ? json_of(*status) : nlohmann::json{{"error", status.error().message}}).dump() + "\n";
  const std::string text = status ? render_status(*status, terminal, ::geteuid() == 0)
                                  : wrap(status.error().message, terminal.columns);
  return terminal.interactive ? redraw(text, terminal) : text + "\n";
}

int run_status(const GlobalOptions& options, const StatusOptions& own) {
  if (const auto error = own.watch ? silence_of_named_daemon(options) : std::nullopt) return fail(*error);
  DaemonOrLocal backend(options);
  while (true) {
    const auto status = backend.status();
    if (!status && (!own.watch || status.error().code == kUsersMistake)) return fail(status.error());
    const Terminal terminal = Terminal::of_standard_output();
    if (!own.watch) {
      std::cout << (options.json ? json_text(json_of(*status))
                                 : render_status(*status, terminal, ::geteuid() == 0));
      return 0;
    }
    if (!(std::cout << status_frame(status, options.json, terminal) << std::flush)) return kFailure;
    std::this_thread::sleep_for(own.interval);
  }
}

}  // namespace

Command status_command(CLI::App& program) {
  const auto own = std::make_shared<StatusOptions>();
  CLI::App* arguments = program.add_subcommand("status", "Show the devices, and anything in trouble");
  arguments->add_flag("-w,--watch", own->watch, "Refresh until interrupted; with --json, one line each time");
  add_duration_option(*arguments, "--interval", own->interval, "Time between refreshes; default 1s");
  return {arguments, [own](const GlobalOptions& options) { return run_status(options, *own); }};
}

}  // namespace npud
