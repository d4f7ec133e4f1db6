#include <fmt/core.h>

#include <set>
#include <thread>

#include "npudctl/commands/command.h"
#include "npudctl/terminal/event_view.h"
#include "npudctl/terminal/typed_values.h"

namespace npud {
namespace {

constexpr size_t kLatestEvents = 10;

struct EventOptions {
  bool follow = false;
  EventQuery query;
};

double parse_since(const std::string& text) {
  if (const Figure moment = parse_moment(text)) return *moment;
  throw CLI::ValidationError(
      "--since", "expected a duration such as 15m, or a time such as \"2026-03-01 14:00\", found " + text);
}

// An event is printed one round after it was first seen, by when its further lines have been read.
// One that recurs gets a new id each time, and might never ripen: it is printed at once.
int follow_events(Backend& daemon, const GlobalOptions& options, EventQuery query, EventList reply) {
  query.limit.reset();  // It is for the past only.
  int64_t printed = 0;
  int64_t ripe = reply.last_id.value_or(0);
  std::set<int64_t> printed_early;
  while (true) {
    for (const ShownEvent& event : reply.events) {
      const int64_t id = event.latest_id;
      if (id <= printed || (id > ripe && event.count == 1) || !printed_early.insert(id).second) continue;
      std::cout << (options.json ? json_of(event).dump() + "\n"
                                 : render_event(event, Terminal::of_standard_output()));
    }
    if (!std::cout.flush()) return kFailure;
    printed = ripe;
    ripe = reply.last_id.value_or(0);
    std::erase_if(printed_early, [&](int64_t id) { return id <= printed || ripe < printed; });
    if (ripe < printed) printed = 0;  // The daemon has started a new history.
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
    query.after = printed;
    auto next = daemon.events(query);
    while (!next) {  // The daemon is restarting.
      if (next.failed_with(ErrorKind::kParse)) return fail(next.error());
      std::this_thread::sleep_for(std::chrono::milliseconds(400));
      next = daemon.events(query);
    }
    reply = std::move(*next);
  }
}

int run_events(const GlobalOptions& options, EventOptions own) {
  const Terminal terminal = Terminal::of_standard_output();
  const bool only_latest = terminal.interactive && !options.json && !own.query.limit && !own.query.since;
  if (only_latest) own.query.limit = kLatestEvents + 1;  // The one more tells whether there are others.
  Client daemon(options.socket);
  auto reply = daemon.events(own.query);
  if (!reply) return fail(reply.error());
  std::string hint;
  if (only_latest && reply->events.size() > kLatestEvents) {
    reply->events.erase(reply->events.begin());
    hint =
        terminal.paint(fmt::format("These are the latest {}. For more, add -n 100 or --since 24h, or | less.",
                                   kLatestEvents),
                       Style::kDim) +
        "\n";
  }
  if (own.follow) std::cout << hint;
  if (own.follow) return follow_events(daemon, options, own.query, *reply);
  if (options.json) {
    std::cout << json_text(json_of(*reply));
    return 0;
  }
  for (const auto& event : reply->events) std::cout << render_event(event, terminal);
  if (reply->events.empty()) std::cout << "No events.\n";
  std::cout << hint;
  return 0;
}

}  // namespace

Command events_command(CLI::App& program) {
  const auto own = std::make_shared<EventOptions>();
  CLI::App* arguments =
      program.add_subcommand("events", "Show what failed, where, and which file explains it");
  arguments->add_flag("-f,--follow", own->follow, "Go on printing new events; with --json, one a line");
  arguments
      ->add_option_function<std::string>(
          "--since", [own](const std::string& text) { own->query.since = parse_since(text); },
          "A duration such as 15m, or a date and time")
      ->option_text("WHEN");
  arguments->add_option("--device", own->query.device, "Only this device's")->option_text("NAME");
  arguments->add_option("--kind", own->query.kind, "Only this kind, such as hang or core_fault")
      ->option_text("KIND");
  arguments
      ->add_option_function<size_t>(
          "-n,--limit", [own](size_t count) { own->query.limit = count; }, "Only the newest N")
      ->option_text("N");
  return {arguments, [own](const GlobalOptions& options) { return run_events(options, *own); }};
}

}  // namespace npud
