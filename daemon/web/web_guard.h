#pragma once

#include "daemon/http/message.h"
#include "daemon/http/tls_context.h"
#include "daemon/web/password_gate.h"

namespace npud {

// Stands before the TCP port's routes: asks for a password where the configuration has users, and adds
// its headers.
class WebGuard {
 public:
  WebGuard(PasswordGate::Post post, Handler routes, std::function<void(const std::string&)> on_drop)
      : passwords_(std::move(post)), routes_(std::move(routes)), on_drop_(std::move(on_drop)) {}

  // TLS settings that have not changed keep their context, and so their connections.
  MaybeError configure(WebConfig config);
  const std::shared_ptr<const TlsContext>& tls() const { return tls_; }

  void serve(const Request& request, const Reply& reply);

 private:
  Response refusal(PasswordGate::Verdict verdict) const;

  WebConfig config_;
  std::shared_ptr<const TlsContext> tls_;
  PasswordGate passwords_;
  Handler routes_;
  std::function<void(const std::string&)> on_drop_;
};

}  // namespace npud
