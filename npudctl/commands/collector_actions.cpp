#include <fmt/core.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "engine/api/status_json.h"
#include "npudctl/commands/command.h"

// poll, pause and resume, which differ only in their route.
namespace npud {
namespace {

constexpr int kNoSuchCollector = -404;

Result<std::vector<std::string>> enabled_collectors(const Client& client) {
  const auto status = client.get("/v1/status");
  if (!status) return status.error();
  std::vector<std::string> names;
  for (const auto& collector : status->at("collectors")) {
    if (collector.at("state") != "disabled") names.push_back(collector.at("name"));
  }
  return names;
}

std::string describe_collector(const nlohmann::json& collector) {
  std::string state = collector.at("state");
  if (state == "idle") state = "nothing found";
  if (collector.contains("error")) state += ": " + collector.value("error", "");
  return printable(collector.value("name", "") + ": " + state) + "\n";
}

int run_action(const GlobalOptions& options, const std::string& action, std::vector<std::string> names) {
  const Client client(options.socket);
  if (names.empty()) {
    auto all = enabled_collectors(client);
    if (!all) return fail(all.error());
    names = std::move(*all);
  }
  int status = 0;
  auto results = nlohmann::json::array();
  for (const std::string& name : names) {
    const auto reply = client.post(fmt::format("/v1/collectors/{}/{}", Client::escape(name), action));
    if (!reply) return fail(reply.error(), reply.error().code == kNoSuchCollector ? kWrongUsage : kFailure);
    if (action == "poll" && reply->contains("error")) status = kFailure;
    if (!options.json) std::cout << describe_collector(*reply);
    results.push_back(*reply);
  }
  if (options.json) std::cout << json_text({{"collectors", results}});
  return status;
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
