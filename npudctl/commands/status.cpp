#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <thread>

#include "engine/api/status_json.h"
#include "npudctl/commands/command.h"
#include "npudctl/terminal/status_view.h"

namespace npud {
namespace {

struct StatusOptions {
  bool watch = false;
  Duration interval = std::chrono::seconds(1);
};

// The daemon's status, or this program's own where no daemon runs.
class StatusSource {
 public:
  explicit StatusSource(const GlobalOptions& options) : options_(options), client_(options.socket) {}

  Result<nlohmann::json> fetch() {
    if (options_.prefers_daemon()) {
      auto status = client_.get("/v1/status");
      // While a watched daemon restarts, this program's own view could be of another tree.
      daemon_answered_ |= static_cast<bool>(status);
      if (daemon_answered_ || !client_.allows_fallback(status.error())) return status;
    }
    if (!engine_) {
      auto engine = make_local_engine(options_.local);
      misconfigured_ = !engine;
      if (!engine) return engine.error();
      engine_ = std::move(*engine);
    }
    engine_->poll_once();
    engine_->take_second_samples();
    nlohmann::json status = status_json(engine_->snapshot());
    status["source"] = "local";
    return status;
  }

  bool misconfigured() const { return misconfigured_; }

 private:
  const GlobalOptions& options_;
  Client client_;
  std::unique_ptr<Engine> engine_;
  bool misconfigured_ = false;
  bool daemon_answered_ = false;
};

std::string status_frame(const Result<nlohmann::json>& status, bool as_json, const Terminal& terminal) {
  if (as_json) return (status ? *status : nlohmann::json{{"error", status.error().message}}).dump() + "\n";
  const std::string text = status ? render_status(*status, terminal, ::geteuid() == 0)
                                  : wrap(status.error().message, terminal.columns);
  return terminal.interactive ? redraw(text, terminal) : text + "\n";
}

int run_status(const GlobalOptions& options, const StatusOptions& own) {
  if (const auto error = own.watch ? silence_of_named_daemon(options) : std::nullopt) return fail(*error);
  StatusSource source(options);
  while (true) {
    const auto status = source.fetch();
    if (source.misconfigured()) return fail(status.error(), kWrongUsage);
    const Terminal terminal = Terminal::of_standard_output();
    if (!own.watch) {
      if (!status) return fail(status.error());
      std::cout << (options.json ? json_text(*status) : render_status(*status, terminal, ::geteuid() == 0));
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
