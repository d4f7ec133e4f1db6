#include "npudctl/commands/command.h"
#include "npudctl/top/feed.h"
#include "npudctl/top/session.h"

namespace npud {
namespace {

int print_top_document(const BackendSettings& settings) {
  DaemonOrLocal backend(settings);
  const auto status = top::status_with_events(backend);
  if (!status) return fail(status.error());
  const auto history = backend.history();
  if (!history) return fail(history.error());
  nlohmann::json document = json_of(*status);
  document["history"] = json_of(*history).at("devices");
  std::cout << json_text(document);
  return 0;
}

int run_top(const GlobalOptions& options, Duration interval) {
  if (options.json) return print_top_document(options);
  if (const auto error = silence_of_named_daemon(options)) return fail(*error);
  auto screen = top::Screen::open();
  if (!screen) return fail(screen.error(), kWrongUsage);
  const MaybeError mistake = top::run_session(std::move(*screen), options, interval);
  return mistake ? fail(*mistake, kWrongUsage) : 0;
}

}  // namespace

Command top_command(CLI::App& program) {
  const auto interval = std::make_shared<Duration>(std::chrono::seconds(1));
  CLI::App* arguments = program.add_subcommand("top", "Watch devices, processes and events, with charts");
  arguments->footer("With --json, prints the status and the recent history once.");
  add_duration_option(*arguments, "--interval", *interval, "Time between refreshes; default 1s");
  return {arguments, [interval](const GlobalOptions& options) { return run_top(options, *interval); }};
}

}  // namespace npud
