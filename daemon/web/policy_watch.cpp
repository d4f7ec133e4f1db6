#include "daemon/web/policy_watch.h"

#include <spdlog/spdlog.h>

#include "daemon/http/tls_context.h"

namespace npud {
namespace {

constexpr Duration kWatchInterval = std::chrono::seconds(1);
constexpr Duration kWatchTimeout = std::chrono::seconds(8);

// A file caught half written is often valid, and must not open the port to everyone.
bool drops_protection(const WebConfig& from, const WebConfig& to) {
  return (from.tls && (!to.tls || to.tls->client_auth < from.tls->client_auth ||
                       (to.tls->client_allowed_sans.empty() && !from.tls->client_allowed_sans.empty()))) ||
         (to.password_hashes.empty() && !from.password_hashes.empty());
}

}  // namespace

Result<WebConfig> load_web_policy(const std::string& file, const WebConfig& previous) {
  if (file.empty()) return WebConfig{};
  auto config = load_web_config(file);
  if (!config || !config->tls || config->tls == previous.tls) return config;
  if (const auto tls = TlsContext::make(*config->tls); !tls) return tls.error();
  return config;
}

struct PolicyWatch::Shared {
  std::string file;
  mutable std::mutex mutex;
  std::shared_ptr<const WebConfig> policy;
  std::function<void()> on_change;
  CollectorStatus status{.name = "web_config"};

  std::shared_ptr<const WebConfig> current() const {
    const std::lock_guard lock(mutex);
    return policy;
  }

  void refresh() {
    const TimePoint start = Clock::now();
    const auto before = current();
    auto loaded = load_web_policy(file, *before);
    if (loaded && drops_protection(*before, *loaded)) {
      loaded = Error{ErrorKind::kParse, file + " now asks less of clients; `npudctl reload` confirms that"};
    }
    const std::lock_guard lock(mutex);
    if (policy != before) return;  // A reload has read the file meanwhile.
    status.record(loaded ? MaybeError() : loaded.error(), Clock::now() - start);
    if (!loaded || *loaded == *before) return;
    policy = std::make_shared<WebConfig>(std::move(*loaded));
    spdlog::info("applied a change to {} or its certificates", file);
    if (on_change) on_change();
  }
};

PolicyWatch::PolicyWatch(const std::string& file, WebConfig initial, std::function<void()> on_change)
    : shared_(std::make_shared<Shared>()) {
  shared_->file = file;
  shared_->on_change = std::move(on_change);
  shared_->status.active = !file.empty();
  replace(std::move(initial));
  if (file.empty()) return;
  worker_.emplace("web_config", [shared = shared_](Deadline&) { shared->refresh(); });
  worker_->schedule(kWatchInterval, kWatchTimeout);
}

PolicyWatch::~PolicyWatch() {
  const std::lock_guard lock(shared_->mutex);
  shared_->on_change = {};  // A read that hangs outlives the watch.
}

std::shared_ptr<const WebConfig> PolicyWatch::current() const {
  return shared_->current();
}

void PolicyWatch::replace(WebConfig policy) {
  const std::lock_guard lock(shared_->mutex);
  shared_->policy = std::make_shared<WebConfig>(std::move(policy));
  shared_->status.record(std::nullopt, std::nullopt);
}

CollectorStatus PolicyWatch::status() const {
  const bool blocked = worker_ && worker_->overrun();
  const std::lock_guard lock(shared_->mutex);
  if (blocked && !shared_->status.stuck)
    shared_->status.record(Error{ErrorKind::kTimeout, "reading " + shared_->file + " hangs"}, {});
  return shared_->status;
}

}  // namespace npud
