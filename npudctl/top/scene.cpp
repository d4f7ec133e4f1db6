#include "npudctl/top/scene.h"

namespace npud::top {

void Scene::go_stale(std::string reason, double now) {
  trouble = std::move(reason);
  chart_end = now;
  Status past{.host = status.host, .source = status.source, .events = status.events};
  past.devices.reserve(devices().size());
  for (const ShownDevice& device : devices())
    past.devices.push_back({{.name = device.name, .identity = {.model = device.identity.model}}});
  status = std::move(past);
}

void Scene::apply(Update update) {
  if (update.error) {
    go_stale(update.error->message, update.time);
    return;
  }
  status = std::move(update.status);
  if (update.events) events = std::move(*update.events);
  if (update.history) timeline.add_history(*update.history, update.time);
  const bool unbroken = answered_at && trouble.empty() && !update.history;
  timeline.add_status(devices(), unbroken ? *answered_at : update.time - 0.1, update.time);
  answered_at = chart_end = update.time;
  trouble.clear();
}

}  // namespace npud::top
