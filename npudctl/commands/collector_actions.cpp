#include <fmt/core.h>

#include "core/base/text.h"
#include "npudctl/commands/command.h"

// poll, pause and resume, which differ only in their route.
namespace npud {
namespace {

std::string describe_collector(const CollectorState& collector) {
  const std::string_view state =
      collector.state == Activity::kIdle ? "nothing found" : name_of(collector.state);
  return printable(fmt::format("{}: {}{}{}", collector.name, state, collector.error.empty() ? "" : ": ",
                               collector.error)) +
         "\n";
}

int run_action(const GlobalOptions& options, const std::string& action, std::vector<std::string> names) {
  Client daemon(options.socket);
  if (names.empty()) {
    const auto status = daemon.status();
    if (!status) return fail(status.error());
    for (const CollectorState& collector : status->collectors) {
      if (collector.state != Activity::kDisabled) names.push_back(collector.name);
    }
  }
  int exit_status = 0;
  std::vector<CollectorState> results;
  for (const std::string& name : names) {
    const auto collector = daemon.act_on(name, action);
    if (!collector) return fail(collector.error());
    if (action == "poll" && !collector->error.empty()) exit_status = kFailure;
    if (!options.json) std::cout << describe_collector(*collector);
    results.push_back(*collector);
  }
  if (options.json) std::cout << json_text({{"collectors", json_of(results)}});
  return exit_status;
}

Command action_command(CLI::App& program, const std::string& action, const std::string& help) {
  const auto names = std::make_shared<std::vector<std::string>>();
  CLI::App* arguments = program.add_subcommand(action, help);
  arguments->add_option("collector", *names, "Default: all of them");
  return {arguments,
          [action, names](const GlobalOptions& options) { return run_action(options, action, *names); }};
}

}  // namespace

Command poll_command(CLI::App& program) {
  return action_command(program, "poll", "Poll collectors now, and wait for the result");
}

Command pause_command(CLI::App& program) {
  return action_command(program, "pause", "Stop collectors from polling until resumed");
}

Command resume_command(CLI::App& program) {
  return action_command(program, "resume", "Let paused collectors poll again");
}

}  // namespace npud
