#include "daemon/web/web_guard.h"

namespace npud {

MaybeError WebGuard::configure(WebConfig config) {
  if (!config.tls) {
    tls_.reset();
  } else if (config.tls != config_.tls) {
    const auto made = TlsContext::make(*config.tls);
    if (!made) return made.error();
    tls_ = *made;
  }
  config_ = std::move(config);
  return std::nullopt;
}

void WebGuard::serve(const Request& request, const Reply& reply) {
  using enum PasswordGate::Verdict;
  const Reply with_headers = [headers = config_.headers, reply](Response response) {
    response.headers.insert(response.headers.end(), headers.begin(), headers.end());
    reply(std::move(response));
  };
  if (config_.password_hashes.empty()) return routes_(request, with_headers);
  const auto credentials = parse_basic_authorization(request.authorization);
  if (!credentials) return with_headers(refusal(kWrong));
  passwords_.check(*credentials, config_.password_hashes,
                   [this, request, with_headers](PasswordGate::Verdict verdict) {
                     if (verdict == kRight) return routes_(request, with_headers);
                     with_headers(refusal(verdict));
                   });
}

Response WebGuard::refusal(PasswordGate::Verdict verdict) const {
  if (verdict == PasswordGate::Verdict::kWrong) {
    return {.status = 401,
            .body = "A valid user name and password are needed.\n",
            .headers = {{"WWW-Authenticate", R"(Basic realm="npud", charset="UTF-8")"}}};
  }
  on_drop_("http_passwords");
  return {
      .status = 429, .body = "Too many passwords are being checked.\n", .headers = {{"Retry-After", "1"}}};
}

}  // namespace npud
