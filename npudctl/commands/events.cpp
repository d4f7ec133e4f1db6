#include <fmt/core.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "engine/api/status_json.h"
#include "npudctl/commands/command.h"
#include "npudctl/terminal/event_view.h"
#include "npudctl/terminal/typed_values.h"

namespace npud {
namespace {

constexpr int kBadQuery = -400;
constexpr size_t kLatestEvents = 10;

struct EventOptions {
  bool follow = false;
  std::optional<double> since;
  std::string device;
  std::string kind;
  std::optional<size_t> limit;
};

double parse_since(const std::string& text) {
  if (const Figure moment = parse_moment(text)) return *moment;
  throw CLI::ValidationError(
      "--since", "expected a duration such as 15m, or a time such as \"2026-03-01 14:00\", found " + text);
}

std::string events_target(const EventOptions& own, int64_t after) {
  std::string target = fmt::format("/v1/events?after={}", after);
  if (own.since) target += fmt::format("&since={:.3f}", *own.since);
  if (!own.device.empty()) target += "&device=" + Client::escape(own.device);
  if (!own.kind.empty()) target += "&kind=" + Client::escape(own.kind);
  if (own.limit) target += fmt::format("&limit={}", *own.limit);
  return target;
}

// An event is printed one round after it was first seen, by when its further lines have been read.
// One that recurs gets a new id each time, and might never ripen: it is printed at once.
int follow_events(const Client& client, const GlobalOptions& options, const EventOptions& own,
                  nlohmann::json reply) {
  int64_t printed = 0;
  int64_t ripe = reply.at("last_id");
  std::set<int64_t> printed_early;
  while (true) {
    for (const auto& event : reply.at("events")) {
      const int64_t id = event.at("id");
      if (id <= printed || (id > ripe && event.value("count", 1) == 1) || !printed_early.insert(id).second)
        continue;
      std::cout << (options.json ? event.dump() + "\n" : render_event(event, Terminal::of_standard_output()));
    }
    if (!std::cout.flush()) return kFailure;
    printed = ripe;
    ripe = reply.at("last_id");
    std::erase_if(printed_early, [&](int64_t id) { return id <= printed || ripe < printed; });
    if (ripe < printed) printed = 0;  // The daemon has started a new history.
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
    auto next = client.get(events_target(own, printed));
    while (!next) {  // The daemon is restarting.
      std::this_thread::sleep_for(std::chrono::milliseconds(400));
      next = client.get(events_target(own, printed));
    }
    reply = std::move(*next);
  }
}

int run_events(const GlobalOptions& options, EventOptions own) {
  const Terminal terminal = Terminal::of_standard_output();
  const bool only_latest = terminal.interactive && !options.json && !own.limit && !own.since;
  if (only_latest) own.limit = kLatestEvents + 1;  // The one more tells whether there are others.
  const Client client(options.socket);
  auto reply = client.get(events_target(own, 0));
  if (!reply) return fail(reply.error(), reply.error().code == kBadQuery ? kWrongUsage : kFailure);
  std::string hint;
  if (only_latest && reply->at("events").size() > kLatestEvents) {
    reply->at("events").erase(0);
    hint =
        terminal.paint(fmt::format("These are the latest {}. For more, add -n 100 or --since 24h, or | less.",
                                   kLatestEvents),
                       Style::kDim) +
        "\n";
  }
  own.limit.reset();  // It is for the past only.
  if (own.follow) std::cout << hint;
  if (own.follow) return follow_events(client, options, own, *reply);
  if (options.json) {
    std::cout << json_text(*reply);
    return 0;
  }
  for (const auto& event : reply->at("events")) std::cout << render_event(event, terminal);
  if (reply->at("events").empty()) std::cout << "No events.\n";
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
          "--since", [own](const std::string& text) { own->since = parse_since(text); },
          "A duration such as 15m, or a date and time")
      ->option_text("WHEN");
  arguments->add_option("--device", own->device, "Only this device's")->option_text("NAME");
  arguments->add_option("--kind", own->kind, "Only this kind, such as hang or core_fault")
      ->option_text("KIND");
  arguments
      ->add_option_function<size_t>(
          "-n,--limit", [own](size_t count) { own->limit = count; }, "Only the newest N")
      ->option_text("N");
  return {arguments, [own](const GlobalOptions& options) { return run_events(options, *own); }};
}

}  // namespace npud
