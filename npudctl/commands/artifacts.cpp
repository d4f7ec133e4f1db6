#include <iostream>
#include <nlohmann/json.hpp>

#include "engine/api/event_json.h"
#include "engine/api/status_json.h"
#include "npudctl/commands/command.h"
#include "npudctl/terminal/event_view.h"

namespace npud {
namespace {

int print_artifacts(const nlohmann::json& document, const GlobalOptions& options, bool with_parts) {
  const auto& artifacts = document.at("artifacts");
  if (options.json) {
    std::cout << json_text(document);
  } else if (artifacts.empty()) {
    std::cout << "No debug dump or log folder was found. npud looks in jobs' folders, and in\n"
                 "those that `artifacts.paths` names.\n";
  } else {
    std::cout << render_artifacts(artifacts, with_parts, Terminal::of_standard_output());
  }
  return 0;
}

int run_artifacts(const GlobalOptions& options, bool with_parts) {
  if (options.prefers_daemon()) {
    const Client client(options.socket);
    const auto reply = client.get("/v1/artifacts");
    if (reply) return print_artifacts(*reply, options, with_parts);
    if (!client.allows_fallback(reply.error())) return fail(reply.error());
  }
  const auto engine = make_local_engine(options.local);
  if (!engine) return fail(engine.error(), kWrongUsage);
  (*engine)->poll_once();
  (*engine)->logs().scan_artifacts_once();
  return print_artifacts(
      {{"artifacts", artifacts_json((*engine)->logs().artifacts(), {.is_operator = true})}}, options,
      with_parts);
}

}  // namespace

Command artifacts_command(CLI::App& program) {
  const auto with_parts = std::make_shared<bool>();
  CLI::App* arguments =
      program.add_subcommand("artifacts", "List debug dumps and log folders, with size and age");
  arguments->add_flag("-v,--verbose", *with_parts, "Also list each dump's operators or parts");
  return {arguments,
          [with_parts](const GlobalOptions& options) { return run_artifacts(options, *with_parts); }};
}

}  // namespace npud
