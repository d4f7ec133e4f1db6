#include <iostream>
#include <nlohmann/json.hpp>

#include "analysis/logs/rule_book.h"
#include "collectors/registry.h"
#include "core/base/text.h"
#include "engine/api/reply_json.h"
#include "npudctl/commands/command.h"
#include "npudctl/terminal/terminal.h"

namespace npud {
namespace {

int run_explain(const GlobalOptions& options, const std::string& query) {
  const Terminal terminal = Terminal::of_standard_output();
  auto found = nlohmann::json::array();
  std::vector<std::string> vendors;
  std::vector<std::string> blocks;
  for (const CollectorSpec& spec : builtin_collectors()) {
    if (builtin_rules(spec).codes.codes.empty()) continue;
    vendors.push_back(spec.name);
    const auto entry = explain(spec, query);
    if (!entry) continue;
    found.push_back({{"vendor", spec.name},
                     {"code", entry->code},
                     {"name", entry->name},
                     {"meaning", entry->meaning},
                     {"next_step", entry->next_step}});
    const std::string title =
        spec.name + " " + entry->code + (entry->name == entry->code ? "" : " " + entry->name);
    blocks.push_back(terminal.paint(printable(trim(title)), Style::kBold) + "\n" +
                     wrap(entry->meaning, terminal.columns, 2) +
                     wrap("Next: " + entry->next_step, terminal.columns, 2));
  }
  std::cout << (options.json ? json_text({{"explanations", found}}) : join(blocks, "\n"));
  return found.empty()
             ? fail({.message = "\"" + query + "\" is no code that npud knows of " + join(vendors, ", ")})
             : 0;
}

}  // namespace

Command explain_command(CLI::App& program) {
  const auto query = std::make_shared<std::string>();
  CLI::App* arguments =
      program.add_subcommand("explain", "Say what a vendor's error code means, and what to do");
  arguments->add_option("code", *query, "A number or a name, as the log has it")->required();
  return {arguments, [query](const GlobalOptions& options) { return run_explain(options, *query); }};
}

}  // namespace npud
