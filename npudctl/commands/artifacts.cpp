#include "npudctl/commands/command.h"
#include "npudctl/terminal/event_view.h"

namespace npud {
namespace {

int run_artifacts(const GlobalOptions& options, bool with_parts) {
  const auto list = DaemonOrLocal(options).artifacts();
  if (!list) return fail(list.error());
  if (options.json) {
    std::cout << json_text(json_of(*list));
  } else if (list->artifacts.empty()) {
    std::cout << "No debug dump or log folder was found. npud looks in jobs' folders, and in\n"
                 "those that `artifacts.paths` names.\n";
  } else {
    std::cout << render_artifacts(list->artifacts, with_parts, Terminal::of_standard_output());
  }
  return 0;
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
