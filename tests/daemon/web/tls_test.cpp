#include <crypt.h>

#include <filesystem>

#include "tests/e2e/e2e.h"

namespace npud::testing {
namespace {

using Words = std::vector<std::string>;

std::string bcrypt_hash(const std::string& password, int cost = 4) {
  const auto scratch = std::make_unique<crypt_data>();
  return ::crypt_r(password.c_str(), ::crypt_gensalt("$2y$", cost, nullptr, 0), scratch.get());
}

const std::string kServerKeys = "tls_server_config:\n  cert_file: server.crt\n  key_file: server.key\n";
const std::string kVerifiedClients =
    "  client_auth_type: RequireAndVerifyClientCert\n  client_ca_file: ca.crt\n";

class WebSecurity : public ::testing::Test {
 protected:
  WebSecurity() {
    rig.more_arguments = {"--web.config.file", at("web.yaml")};
    issue("ca", "");
    issue("server", "ca");
  }

  std::string at(const std::string& name) const { return rig.folder / name; }

  // Makes NAME.crt and NAME.key, for 127.0.0.1 and NAME.test.
  void issue(const std::string& name, const std::string& authority) const {
    Words words{"openssl",  "req",
                "-x509",    "-nodes",
                "-newkey",  "ec",
                "-pkeyopt", "ec_paramgen_curve:P-256",
                "-subj",    "/CN=" + name,
                "-keyout",  at(name + ".key"),
                "-out",     at(name + ".crt"),
                "-addext",  "subjectAltName=IP:127.0.0.1,DNS:" + name + ".test"};
    if (!authority.empty())
      words.insert(words.end(), {"-CA", at(authority + ".crt"), "-CAkey", at(authority + ".key")});
    const Outcome made = run({words});
    ASSERT_EQ(made.status, 0) << made.err;
  }

  void start(const std::string& web_config) {
    write_file(at("web.yaml"), web_config);
    rig.start();
  }

  Outcome fetch(Words options, const std::string& scheme = "https") const {
    options.insert(options.begin(), {"curl", "-si", "--noproxy", "*", "--cacert", at("ca.crt")});
    options.push_back(fmt::format("{}://127.0.0.1:{}/metrics", scheme, rig.port));
    return run({options});
  }
  // 0 if there was no answer.
  int64_t status(const Words& options = {}, const std::string& scheme = "https") const {
    return leading_integer(after(fetch(options, scheme).out, "HTTP/1.1").value_or("")).value_or(0);
  }
  Words as(const std::string& client) const {
    return {"--cert", at(client + ".crt"), "--key", at(client + ".key")};
  }

  DaemonRig rig{"rk3588"};
};

TEST_F(WebSecurity, ServesTlsAndTellsAPlainClientSo) {
  start(kServerKeys + "http_server_config: {http2: false, headers: {X-Frame-Options: deny}}\n");
  for (const Words& options : {Words{}, Words{"--compressed"}, Words{"-H", "Connection: close"}}) {
    const Outcome reply = fetch(options);
    EXPECT_EQ(reply.status, 0);
    EXPECT_THAT(reply.out,
                ::testing::AllOf(HasSubstr(kRknpuPresent + " 1"), HasSubstr("X-Frame-Options: deny")));
  }
  EXPECT_THAT(fetch({}, "http").out, ::testing::AllOf(HasSubstr(" 400 "), HasSubstr("https://")));
  EXPECT_THAT(rig.daemon->err(), HasSubstr("serving https://"));
  EXPECT_EQ(rig.npudctl({"status"}).status, 0);
}

TEST_F(WebSecurity, KeepsToTheConfiguredVersionsAndCiphers) {
  start(kServerKeys + "  min_version: TLS13\n");
  EXPECT_EQ(status({"--tls-max", "1.2"}), 0);
  EXPECT_EQ(status(), 200);

  write_file(at("web.yaml"), kServerKeys + "  max_version: TLS12\n  curve_preferences: [CurveP256]\n" +
                                 "  cipher_suites: [TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384]\n");
  ASSERT_EQ(rig.npudctl({"reload"}).status, 0);
  EXPECT_EQ(status({"--tlsv1.3"}), 0);
  EXPECT_EQ(status({"--ciphers", "ECDHE-ECDSA-AES128-GCM-SHA256"}), 0);
  EXPECT_EQ(status({"--ciphers", "ECDHE-ECDSA-AES256-GCM-SHA384"}), 200);
}

TEST_F(WebSecurity, AdmitsOnlyVerifiedClientsWithAnAllowedName) {
  issue("scraper", "ca");
  issue("colleague", "ca");
  issue("stranger", "");
  start(kServerKeys + kVerifiedClients + "  client_allowed_sans: [scraper.test, stranger.test]\n");
  EXPECT_EQ(status(as("scraper")), 200);
  EXPECT_EQ(status(as("colleague")), 0);
  EXPECT_EQ(status(as("stranger")), 0);
  EXPECT_EQ(status(), 0);
}

TEST_F(WebSecurity, ARenewedCertificateIsServedWithoutARestart) {
  start(kServerKeys);
  issue("renewed", "");
  const Words trusts_renewed{"--cacert", at("renewed.crt")};
  EXPECT_EQ(status(trusts_renewed), 0);

  std::filesystem::rename(at("renewed.key"), at("server.key"));
  EXPECT_TRUE(
      eventually([&] { return contains(fetch({}).out, R"(npud_collector_up{collector="web_config"} 0)"); }));
  EXPECT_THAT(rig.daemon->err(), HasSubstr("the key does not belong to the certificate"));

  write_file(at("server.crt"), read_file(at("renewed.crt")));
  EXPECT_TRUE(eventually([&] { return status(trusts_renewed) == 200; }));
}

TEST_F(WebSecurity, AsksForPasswordsAndFollowsTheirChanges) {
  start("basic_auth_users: {bob: '" + bcrypt_hash("open sesame") + "'}");
  EXPECT_THAT(fetch({}, "http").out, HasSubstr("WWW-Authenticate: Basic"));
  for (int round = 0; round < 2; ++round) {  // The second is answered from memory.
    EXPECT_EQ(status({"-u", "bob:open sesame"}, "http"), 200);
    EXPECT_EQ(status({"-u", "bob:open"}, "http"), 401);
    EXPECT_EQ(status({"-u", "eve:open sesame"}, "http"), 401);
  }
  write_file(at("web.yaml"), "basic_auth_users: {bob: '" + bcrypt_hash("new") + "'}");
  EXPECT_TRUE(eventually([&] { return status({"-u", "bob:new"}, "http") == 200; }));
  EXPECT_EQ(status({"-u", "bob:open sesame"}, "http"), 401);
}

TEST_F(WebSecurity, AnEmptiedFileOpensThePortOnlyAfterAReload) {
  start(kServerKeys + "basic_auth_users: {bob: '" + bcrypt_hash("x") + "'}");
  write_file(at("web.yaml"), "");
  ASSERT_TRUE(eventually([&] { return contains(rig.daemon->err(), "asks less of clients"); }));
  EXPECT_EQ(status(), 401);
  ASSERT_EQ(rig.npudctl({"reload"}).status, 0);
  EXPECT_EQ(status({}, "http"), 200);
}

TEST_F(WebSecurity, AnOpenPlainConnectionGetsNothingOnceTlsIsOn) {
  start("");
  Connection plain(rig.port);
  ASSERT_EQ(plain.request("GET", "/metrics").status, 200);
  write_file(at("web.yaml"), kServerKeys);
  ASSERT_EQ(rig.npudctl({"reload"}).status, 0);
  EXPECT_EQ(plain.request("GET", "/metrics").status, 400);
}

TEST_F(WebSecurity, AnEndlessCheckDelaysNeitherAKnownScraperNorShutdown) {
  const std::string takes_days = "$2y$31$" + bcrypt_hash("x").substr(7);
  start(fmt::format("basic_auth_users: {{a: '{}', bob: '{}'}}", takes_days, bcrypt_hash("x")));
  ASSERT_EQ(status({"-u", "bob:x"}, "http"), 200);
  std::vector<Connection> guesses;
  for (int i = 0; i < 32; ++i) {
    guesses.emplace_back(rig.port).send("GET /metrics HTTP/1.1\r\nAuthorization: Basic YTpi\r\n\r\n");
  }
  EXPECT_EQ(status({"-u", "bob:x"}, "http"), 200);
  EXPECT_EQ(status({"-u", "bob:y"}, "http"), 429);
  EXPECT_EQ(rig.stop(SIGTERM), 0);
}

TEST_F(WebSecurity, UnusableFilesAreRefusedAtTheStart) {
  issue("other", "ca");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"tls_server_config: {cert_file: server.crt, key_file: other.key}", "does not belong"},
      {"tls_server_config: {cert_file: server.key, key_file: server.key}", "expected certificates"},
      {"tls_server_config: {cert_file: server.crt, key_file: server.crt}", "expected a private key"},
      {"tls_server_config: {cert_file: server.crt, key_file: gone.key}", "gone.key: No such file"},
      {kServerKeys + "  cipher_suites: [TLS_BEST]", "web.yaml:4: tls_server_config.cipher_suites[0]"},
  };
  for (const auto& [text, message] : cases) {
    write_file(at("web.yaml"), text);
    const Outcome outcome = run({rig.arguments()});
    EXPECT_EQ(outcome.status, 2) << text;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(WebSecurity, PrometheusScrapesWithACertificateAndAPassword) {
  issue("scraper", "ca");
  start(kServerKeys + kVerifiedClients + "basic_auth_users: {prometheus: '" + bcrypt_hash("secret") + "'}");
  std::string jobs = "global: {scrape_interval: 1s}\nscrape_configs:\n";
  for (const char* password : {"secret", "wrong"}) {
    jobs += fmt::format(
        "- job_name: {0}\n  scheme: https\n  basic_auth: {{username: prometheus, password: {0}}}\n"
        "  tls_config: {{ca_file: ca.crt, cert_file: scraper.crt, key_file: scraper.key}}\n"
        "  static_configs: [{{targets: ['127.0.0.1:{1}']}}]\n",
        password, rig.port);
  }
  write_file(at("prometheus.yml"), jobs);
  const std::string address = fmt::format("127.0.0.1:{}", free_port());
  const Process server({{"prometheus", "--config.file=" + at("prometheus.yml"),
                         "--storage.tsdb.path=" + at("tsdb"), "--web.listen-address=" + address}});
  const auto has_data = [&](const std::string& query) {
    return contains(run({{"curl", "-sf", "--noproxy", "*", "--data-urlencode", "query=" + query,
                          "http://" + address + "/api/v1/query"}})
                        .out,
                    "\"value\"");
  };
  EXPECT_TRUE(eventually([&] { return has_data(R"(count_over_time(npu_present{job="secret"}[1m]) > 1)"); }))
      << server.err();
  EXPECT_TRUE(eventually([&] { return has_data(R"(up{job="wrong"} == 0)"); }));
}

}  // namespace
}  // namespace npud::testing
