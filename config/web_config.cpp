#include "config/web_config.h"

#include <algorithm>
#include <filesystem>

#include "core/base/setting.h"
#include "core/base/text.h"

namespace npud {
namespace {

template <typename Value>
using Choices = std::vector<std::pair<std::string, Value>>;

template <typename Value>
void read_choice(const Setting& setting, const Choices<Value>& choices, Value& target) {
  std::vector<std::string> names;
  for (const auto& [name, value] : choices) names.push_back(name);
  const std::string forms = "one of " + join(names, ", ");
  const auto word = setting.text(forms);
  if (!word) return;
  const auto found = std::ranges::find(names, *word);
  if (found == names.end()) return setting.expected(forms);
  target = choices[found - names.begin()].second;
}

void read_tls_version(const Setting& setting, TlsVersion& version) {
  using enum TlsVersion;
  read_choice(setting, {{"TLS10", k10}, {"TLS11", k11}, {"TLS12", k12}, {"TLS13", k13}}, version);
}

void read_client_auth(const Setting& setting, ClientAuth& type) {
  using enum ClientAuth;
  read_choice(setting,
              {{"NoClientCert", kNone},
               {"RequestClientCert", kRequest},
               {"RequireAnyClientCert", kRequireAny},
               {"RequireClientCert", kRequireAny},
               {"VerifyClientCertIfGiven", kVerifyIfGiven},
               {"RequireAndVerifyClientCert", kRequireAndVerify}},
              type);
}

void read_curves(const Setting& list, std::vector<std::string>& curves) {
  for (const Setting& item : list.items()) {
    read_choice<std::string>(
        item, {{"CurveP256", "P-256"}, {"CurveP384", "P-384"}, {"CurveP521", "P-521"}, {"X25519", "X25519"}},
        curves.emplace_back());
  }
}

// Adds the keys `name` and `name_file`. As in the toolkit, a relative path starts at the file's folder.
void add_pem_keys(std::vector<Setting::Key>& keys, const std::string& name, const std::string& file,
                  Pem& pem) {
  const auto read = [name, &pem](const Setting& value, std::string_view what) {
    if (pem.given()) value.complain("expected only one of " + name + " and " + name + "_file");
    pem.origin = value.origin();
    return value.text(what).value_or("");
  };
  keys.push_back({name, [read, &pem](const Setting& value) { pem.text = read(value, "PEM text"); }});
  keys.push_back({name + "_file", [read, &file, &pem](const Setting& value) {
                    pem.file = std::filesystem::path(file).parent_path() / read(value, "a path");
                    // It would be quoted as a file that is missing.
                    if (contains(pem.file, "-----BEGIN")) value.complain("expected a path, found PEM text");
                  }});
}

void check_tls(const Setting& section, const TlsConfig& tls) {
  if (!tls.certificate.given()) section.complain("expected the key cert_file or cert");
  if (!tls.key.given()) section.complain("expected the key key_file or key");
  if (tls.min_version > tls.max_version) section.complain("expected max_version to be min_version or later");
  const bool verifies = tls.client_auth >= ClientAuth::kVerifyIfGiven;
  if (verifies && !tls.client_ca.given()) {
    section.complain("expected the key client_ca_file or client_ca, to verify clients against");
  }
  if (tls.client_auth == ClientAuth::kNone && tls.client_ca.given()) {
    section.complain("the client CA would be unused; expected client_auth_type: RequireAndVerifyClientCert");
  }
  if (!tls.client_allowed_sans.empty() && !verifies) {
    section.complain(
        "anyone can claim a name of client_allowed_sans; expected client_auth_type: "
        "RequireAndVerifyClientCert");
  }
}

void read_tls(const Setting& section, const std::string& file, std::optional<TlsConfig>& target) {
  if (section.is_empty()) return;
  TlsConfig& tls = target.emplace();
  std::vector<Setting::Key> keys{
      {"client_auth_type", [&](const Setting& value) { read_client_auth(value, tls.client_auth); }},
      {"client_allowed_sans",
       [&](const Setting& list) {
         for (const Setting& item : list.items())
           tls.client_allowed_sans.push_back(item.text("a name").value_or(""));
       }},
      {"min_version", [&](const Setting& value) { read_tls_version(value, tls.min_version); }},
      {"max_version", [&](const Setting& value) { read_tls_version(value, tls.max_version); }},
      {"cipher_suites",
       [&](const Setting& list) {
         for (const Setting& item : list.items())
           tls.cipher_suites.push_back({item.origin(), item.text("a cipher suite's name").value_or("")});
       }},
      {"curve_preferences", [&](const Setting& list) { read_curves(list, tls.curves); }},
      {"prefer_server_cipher_suites",
       [&](const Setting& value) { tls.prefer_server_cipher_suites = value.flag().value_or(true); }},
  };
  add_pem_keys(keys, "cert", file, tls.certificate);
  add_pem_keys(keys, "key", file, tls.key);
  add_pem_keys(keys, "client_ca", file, tls.client_ca);
  section.read_keys(keys);
  check_tls(section, tls);
}

void read_headers(const Setting& section, std::map<std::string, std::string>& headers) {
  std::vector<Setting::Key> keys;
  for (const char* name : {"Content-Security-Policy", "Strict-Transport-Security", "X-Content-Type-Options",
                           "X-Frame-Options", "X-XSS-Protection"}) {
    keys.push_back({name, [name, &headers](const Setting& value) {
                      const std::string text(trim(value.text("a header's value").value_or("")));
                      if (printable(text, 4096) != text) value.expected("one line of at most 4096 bytes");
                      headers[name] = text;
                    }});
  }
  section.read_keys(keys);
}

void read_http(const Setting& section, WebConfig& config) {
  section.read_keys({{"headers", [&](const Setting& value) { read_headers(value, config.headers); }},
                     {"http2", [](const Setting& value) {
                        if (value.flag() == true) value.expected("false, since npud speaks HTTP/1.1 only");
                      }}});
}

// "$2y$10$" and 53 characters of salt and hash.
bool is_bcrypt_hash(std::string_view text) {
  const auto parts = split(text, '$');
  if (text.size() != 60 || parts.size() != 4 || !parts[0].empty() || parts[3].size() != 53) return false;
  const auto cost = parse_integer(parts[2]);
  return (parts[1] == "2a" || parts[1] == "2b" || parts[1] == "2y") && cost >= 4 && cost <= 31 &&
         std::ranges::all_of(parts[3],
                             [](unsigned char c) { return std::isalnum(c) || c == '.' || c == '/'; });
}

void read_users(const Setting& section, std::map<std::string, std::string>& hashes) {
  if (!section.is_map() && !section.is_empty()) return section.complain("expected `user: bcrypt hash` lines");
  for (const auto& [user, value] : section.entries()) {
    const std::string hash(trim(value.text("a bcrypt hash").value_or("")));
    if (user.empty() || contains(user, ":")) value.complain("expected a user name without a colon");
    if (!hash.empty() && !is_bcrypt_hash(hash)) {
      value.complain("expected a bcrypt hash, as `htpasswd -nBC 10 USER` prints after the colon");
    }
    if (!hashes.emplace(user, hash).second) value.complain("expected this user once, found it again");
  }
}

}  // namespace

Result<WebConfig> parse_web_config(std::string_view text, const std::string& file) {
  const auto document = parse_document(text, file, Quoting::kNothing);
  if (!document) return document.error();

  WebConfig config;
  Mistakes mistakes{file};
  const Setting root(*document, "", mistakes);
  if (root.is_scalar()) {  // Perhaps a private key, which must not be quoted.
    root.complain("expected the keys tls_server_config, http_server_config or basic_auth_users");
  } else {
    root.read_keys({
        {"tls_server_config", [&](const Setting& section) { read_tls(section, file, config.tls); }},
        {"http_server_config", [&](const Setting& section) { read_http(section, config); }},
        {"basic_auth_users", [&](const Setting& section) { read_users(section, config.password_hashes); }},
    });
  }
  if (auto error = mistakes.as_error()) return *error;
  return config;
}

Result<WebConfig> load_web_config(const std::string& file) {
  const auto text = read_document_file(file);
  if (!text) return text.error();
  auto config = parse_web_config(*text, file);
  if (!config || !config->tls) return config;
  for (Pem* pem : {&config->tls->certificate, &config->tls->key, &config->tls->client_ca}) {
    if (pem->file.empty()) continue;
    const auto content = read_document_file(pem->file);
    if (!content) return Error{content.error().kind, pem->origin + ": " + content.error().message};
    pem->text = *content;
  }
  return config;
}

}  // namespace npud
