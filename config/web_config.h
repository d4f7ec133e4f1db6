#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/result.h"

namespace npud {

// A certificate or key, written in the configuration or kept in a file that it names.
struct Pem {
  std::string origin;  // For messages: "<file>:<line>: <key>".
  std::string file;
  std::string text;

  bool given() const { return !origin.empty(); }
  bool operator==(const Pem&) const = default;
};

// A word that only the TLS library can judge.
struct TlsName {
  std::string origin;
  std::string name;

  bool operator==(const TlsName&) const = default;
};

enum class ClientAuth { kNone, kRequest, kRequireAny, kVerifyIfGiven, kRequireAndVerify };
enum class TlsVersion { k10, k11, k12, k13 };

struct TlsConfig {
  Pem certificate;
  Pem key;
  Pem client_ca;
  ClientAuth client_auth = ClientAuth::kNone;
  std::vector<std::string> client_allowed_sans;
  TlsVersion min_version = TlsVersion::k12;
  TlsVersion max_version = TlsVersion::k13;
  std::vector<TlsName> cipher_suites;
  std::vector<std::string> curves;  // As OpenSSL names them.
  bool prefer_server_cipher_suites = true;

  bool operator==(const TlsConfig&) const = default;
};

// --web.config.file, with the keys of Prometheus's exporter-toolkit.
struct WebConfig {
  std::optional<TlsConfig> tls;
  std::map<std::string, std::string> password_hashes;  // By user.
  std::map<std::string, std::string> headers;

  bool operator==(const WebConfig&) const = default;
};

// Errors have the form of parse_config's, and never quote a key or a password.
Result<WebConfig> parse_web_config(std::string_view text, const std::string& file);

// Also reads the files that it names.
Result<WebConfig> load_web_config(const std::string& file);

}  // namespace npud
