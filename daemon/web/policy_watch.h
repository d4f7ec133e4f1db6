#pragma once

#include "config/web_config.h"
#include "core/base/worker.h"
#include "engine/devices/snapshot.h"

namespace npud {

// --web.config.file, with certificates that OpenSSL accepts; those of `previous` are known to be good.
// An empty name gives plain HTTP for everyone.
Result<WebConfig> load_web_policy(const std::string& file, const WebConfig& previous = {});

// Reads the web configuration and its certificates again each second, off the event loop. A file
// that is refused leaves the policy as it is.
class PolicyWatch {
 public:
  // `on_change` is called on another thread.
  PolicyWatch(const std::string& file, WebConfig initial, std::function<void()> on_change);
  PolicyWatch(const PolicyWatch&) = delete;
  PolicyWatch& operator=(const PolicyWatch&) = delete;
  ~PolicyWatch();

  std::shared_ptr<const WebConfig> current() const;
  // For a reload, which unlike the watch may also switch TLS or passwords off.
  void replace(WebConfig policy);
  CollectorStatus status() const;

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  std::optional<Worker> worker_;
};

}  // namespace npud
