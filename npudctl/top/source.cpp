#include "npudctl/top/source.h"

#include "collectors/registry.h"
#include "engine/api/event_json.h"
#include "engine/api/status_json.h"

namespace npud::top {

using nlohmann::json;

Source::Source(SourceSettings settings, Use use)
    : settings_(std::move(settings)), use_(use), client_(settings_.socket) {}

Result<json> Source::status() {
  if (settings_.prefers_daemon) {
    auto status = client_.get("/v1/status");
    if (status) {
      if (!status->value("devices", json()).is_array() || !status->contains("collectors")) {
        return Error{ErrorKind::kParse, "the answer on the socket is not npud's status"};
      }
      daemon_answered_ = true;
      engine_.reset();
    }
    // While a watched daemon restarts, this program's own view could be of another tree.
    if (daemon_answered_ || !client_.allows_fallback(status.error())) return status;
  }
  if (!engine_) {
    auto engine = make_local_engine(settings_.local);
    misconfigured_ = !engine;
    if (!engine) return engine.error();
    engine_ = std::move(*engine);
    if (use_ == Use::kContinuous) {
      engine_->start();
    } else {
      engine_->poll_once();
      engine_->take_second_samples();
    }
  }
  json status = status_json(engine_->snapshot());
  status["events"] = local_events(5, unix_seconds_now() - (24 * 3600));
  status["source"] = "local";
  return status;
}

Result<json> Source::history() const {
  if (engine_) return engine_->recent_samples().to_json(Clock::now());
  const auto answer = client_.get("/v1/history");
  if (!answer) return answer.error();
  return answer->value("devices", json::object());
}

Result<json> Source::events(size_t limit) const {
  if (engine_) return local_events(limit, 0);
  const auto answer = client_.get("/v1/events?limit=" + std::to_string(limit));
  if (!answer) return answer.error();
  return answer->value("events", json::array());
}

json Source::local_events(size_t limit, double since) const {
  const auto events = engine_->logs().history()->events.find(
      [&](const Event& event) { return event.timestamp_seconds >= since; }, limit);
  return events_json(events, builtin_collectors(), {.is_operator = true});
}

}  // namespace npud::top
