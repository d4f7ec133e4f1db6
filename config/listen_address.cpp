#include "config/listen_address.h"

#include <arpa/inet.h>

#include "core/base/text.h"

namespace npud {

std::string ListenAddress::text() const {
  return (contains(ip, ":") ? "[" + ip + "]" : ip) + ":" + std::to_string(port);
}

std::optional<ListenAddress> parse_listen_address(std::string_view text) {
  text = trim(text);
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto port = numbered(text.substr(colon), ":");
  if (!port || *port > UINT16_MAX) return std::nullopt;

  std::string ip(text.substr(0, colon));
  if (ip == "localhost") ip = "127.0.0.1";
  const bool is_v6 = ip.starts_with('[') && ip.ends_with(']');
  if (is_v6) ip = ip.substr(1, ip.size() - 2);
  in6_addr parsed{};
  const std::string without_zone = is_v6 ? ip.substr(0, ip.find('%')) : ip;
  if (colon != 0 && ::inet_pton(is_v6 ? AF_INET6 : AF_INET, without_zone.c_str(), &parsed) != 1) {
    return std::nullopt;
  }
  return ListenAddress{ip, static_cast<uint16_t>(*port)};
}

}  // namespace npud
