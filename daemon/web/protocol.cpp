#include "daemon/web/protocol.h"

#include <nlohmann/json.hpp>

namespace npud {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pem, origin, file, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TlsName, origin, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TlsConfig, certificate, key, client_ca, client_auth, client_allowed_sans,
                                   min_version, max_version, cipher_suites, curves,
                                   prefer_server_cipher_suites)

// CBOR, since neither a path nor the text around a certificate need be UTF-8.
std::string encode_web_config(const WebConfig& config) {
  nlohmann::json document{{"users", config.password_hashes}, {"headers", config.headers}};
  if (config.tls) document["tls"] = *config.tls;
  std::string bytes;
  nlohmann::json::to_cbor(document, bytes);
  return bytes;
}

WebConfig decode_web_config(const std::string& bytes) {
  const auto document = nlohmann::json::from_cbor(bytes);
  WebConfig config{.password_hashes = document.at("users"), .headers = document.at("headers")};
  if (document.contains("tls")) config.tls = document.at("tls").get<TlsConfig>();
  return config;
}

}  // namespace npud
