#include "config/web_config.h"

#include <gmock/gmock.h>

#include "daemon/web/password_gate.h"

namespace npud {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string refusal(const std::string& text) {
  const auto config = parse_web_config(text, "/etc/npud/web.yaml");
  return config ? "accepted" : config.error().message;
}

const std::string kTls = "tls_server_config:\n  cert_file: a.crt\n  key_file: /keys/a.key\n";

TEST(WebConfig, RelativePathsStartAtTheFilesFolder) {
  const auto config = parse_web_config(kTls + "  min_version: TLS13\n", "/etc/npud/web.yaml");
  ASSERT_TRUE(config) << config.error().message;
  EXPECT_EQ(config->tls->certificate.file, "/etc/npud/a.crt");
  EXPECT_EQ(config->tls->key.file, "/keys/a.key");
  EXPECT_EQ(config->tls->min_version, TlsVersion::k13);
}

TEST(WebConfig, EmptySectionsMeanPlainHttp) {
  for (const char* text : {"", "tls_server_config:\nbasic_auth_users:\n", "tls_server_config: {}\n"}) {
    const auto config = parse_web_config(text, "web.yaml");
    ASSERT_TRUE(config) << text;
    EXPECT_TRUE(*config == WebConfig{}) << text;
  }
}

TEST(WebConfig, WhatWouldHaveNoEffectIsRefused) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"rate_limit: {burst: 1}", "/etc/npud/web.yaml:1: rate_limit: unknown key"},
      {"http_server_config: {http2: true}", "HTTP/1.1 only"},
      {"http_server_config: {headers: {Server: x}}", "headers.Server: unknown key"},
      {R"(http_server_config: {headers: {X-Frame-Options: "a\r\nb: c"}})", "expected one line"},
      {kTls + "  min_verison: TLS13",
       R"(web.yaml:4: tls_server_config.min_verison: unknown key; did you mean "min_version"?)"},
      {kTls + "  min_version: 1.3", "expected one of TLS10, TLS11, TLS12, TLS13"},
      {kTls + "  max_version: TLS11", "max_version to be min_version or later"},
      {kTls + "  cert: text", "only one of cert and cert_file"},
      {kTls + "  client_ca_file: ca.crt", "the client CA would be unused"},
      {kTls + "  client_auth_type: RequireAndVerifyClientCert", "expected the key client_ca_file"},
      {kTls + "  client_allowed_sans: [a]", "anyone can claim"},
      {"tls_server_config: {cert_file: a}", "expected the key key_file"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal(text), HasSubstr(message)) << text;
}

TEST(WebConfig, MessagesQuoteNoSecret) {
  for (const char* text : {"basic_auth_users: {bob: hunter2}", "basic_auth_users: bob hunter2", "hunter2",
                           "tls_server_config: {cert: x, key_file: -----BEGIN hunter2}",
                           "tls_server_config: $2y$10$hunter2", "http_server_config: -----BEGIN hunter2"}) {
    EXPECT_THAT(refusal(text), ::testing::AllOf(HasSubstr("expected"), Not(HasSubstr("hunter2"))));
  }
}

TEST(WebConfig, ASyntaxErrorNamesItsLineAndQuotesNothing) {
  for (const char* text : {"basic_auth_users:\n  ann: x\n   bob: hunter2\n",
                           "tls_server_config:\n  key: |\nhunter2\n  hunter2: [\n"}) {
    EXPECT_THAT(refusal(text),
                ::testing::AllOf(::testing::ContainsRegex(":[34]: "), Not(HasSubstr("hunter2"))));
  }
}

TEST(BasicAuthorization, KeepsColonsAndSpacesOfThePassword) {
  const auto credentials = parse_basic_authorization("basic Ym9iOiBhOmIg");
  ASSERT_TRUE(credentials);
  EXPECT_EQ(credentials->user, "bob");
  EXPECT_EQ(credentials->password, " a:b ");
  EXPECT_EQ(parse_basic_authorization("Basic YTpiYw==")->password, "bc");
  EXPECT_EQ(parse_basic_authorization("Basic YTpiY2Q=")->password, "bcd");
  for (const char* header :
       {"", "Basic", "Bearer YTpi", "Basic YWJj", "Basic !!!!", "Basic ====", "Basic YTpiAGNk"})
    EXPECT_FALSE(parse_basic_authorization(header)) << header;
}

}  // namespace
}  // namespace npud
