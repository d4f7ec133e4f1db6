#include <sys/resource.h>

#include <thread>

#include "tests/faults/fault_rig.h"
#include "tests/support/footprint.h"

namespace npud::testing {
namespace {

class BothSockets : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { rig.start_healthy(); }

  Connection connect() const { return is_port ? Connection(rig.port) : Connection(rig.socket); }

  size_t sockets() const {
    const pid_t daemon = rig.daemon->pid();
    return count_descriptors(is_port ? web_process_of(daemon) : daemon, "socket:");
  }

  int status_for(const std::string& bytes) const {
    Connection connection = connect();
    connection.send(bytes);
    return connection.receive().status;
  }

  bool is_port = GetParam() == "port";
  std::string target = is_port ? "/metrics" : "/v1/status";
  std::string request_line = "GET " + target + " HTTP/1.1\r\n";
  FaultRig rig;
};

TEST_P(BothSockets, OversizedRequestsAreRefused) {
  const auto with_header = [&](size_t size) {
    return request_line + "X: " + std::string(size, 'x') + "\r\n\r\n";
  };
  EXPECT_EQ(status_for(with_header(8000)), 200);
  std::string many_headers = request_line;
  for (int i = 0; i < 3000; ++i) many_headers += "A: b\r\n";
  const std::vector<std::pair<std::string, int>> cases{
      {with_header(8200), 431},
      {with_header(1 << 20), 431},
      {many_headers + "\r\n", 431},
      {"GET /" + std::string(100'000, 'a'), 431},
      {request_line + "Content-Length: 99999999999\r\n\r\n", 413},
      {request_line + "Transfer-Encoding: chunked\r\n\r\nffffffffff\r\n", 413},
  };
  for (const auto& [bytes, status] : cases) EXPECT_EQ(status_for(bytes), status) << bytes.substr(0, 80);
  EXPECT_EQ(rig.scrape()[dropped("http_request")], cases.size());
  rig.expect_recovered();
}

TEST_P(BothSockets, MalformedRequestsAreRefused) {
  const std::vector<std::string> cases{
      std::string("\x16\x03\x01\x02\0\x01\r\n\r\n", 10),  // How TLS begins.
      "GET\r\n\r\n",
      "GET / HTTP/9.9\r\n\r\n",
      "GET /a b HTTP/1.1\r\n\r\n",
      request_line + "No colon\r\n\r\n",
      request_line + std::string("X: a\0b\r\n\r\n", 10),
      request_line + "Content-Length: -1\r\n\r\n",
      request_line + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab",
      request_line + "Transfer-Encoding: chunked\r\n\r\nzz\r\n\r\n",
  };
  for (const std::string& bytes : cases) EXPECT_EQ(status_for(bytes), 400) << printable(bytes);
  EXPECT_EQ(rig.scrape()[dropped("http_request")], cases.size());
  for (const char* path : {"/%", "/%ff%00", "/\xff\xfe", "/v1/collectors/\xff/x", "*"})
    EXPECT_EQ(connect().request("GET", path).status, 404) << printable(path);
  for (const char* query : {"?", "?%", "?=&=&", "?\xff=%ff"})
    EXPECT_THAT(connect().request("GET", target + query).status, ::testing::AnyOf(200, 400))
        << printable(query);
  rig.expect_recovered();
}

TEST_P(BothSockets, SlowAndSilentClientsAreClosedAndDelayNobody) {
  Connection silent = connect();
  Connection without_body = connect();
  without_body.send(request_line + "Content-Length: 10\r\n\r\n");
  Connection dripping = connect();
  dripping.send(request_line + "X: ");
  Connection deaf = connect();
  std::string requests;
  for (int i = 0; i < 1000; ++i) requests += request_line + "\r\n";
  deaf.send(requests);
  rig.expect_unharmed();

  // The time is for the whole request: a byte now and then does not renew it. The deaf one is last.
  EXPECT_TRUE(eventually([&] {
    dripping.send("x");
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
    return rig.scrape()[dropped("http_timeout")] >= 4;
  }));
  for (Connection* connection : {&silent, &without_body, &dripping})
    EXPECT_EQ(connection->receive().status, 0);
  rig.expect_recovered();
}

TEST_P(BothSockets, AThousandConnectionsAtOnceLockNobodyOut) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
  const size_t usual = sockets();
  Connection regular = connect();
  ASSERT_EQ(regular.request("GET", target).status, 200);

  std::vector<Connection> crowd;
  for (int i = 0; i < 1000; ++i) {
    ASSERT_TRUE(crowd.emplace_back(connect()));
    if (i % 2 == 0) crowd.back().send(request_line);
  }
  EXPECT_EQ(connect().request("GET", target).status, 200);
  EXPECT_EQ(regular.request("GET", target).status, 200);
  EXPECT_LE(sockets(), usual + 256);
  const Scrape scrape = rig.scrape();
  EXPECT_GE(scrape[dropped("http_connections")].value_or(0) + scrape[dropped("http_timeout")].value_or(0),
            1000 - 256);
  rig.expect_unharmed();

  crowd.clear();
  EXPECT_TRUE(eventually([&] { return sockets() <= usual + 1; }));
  rig.expect_recovered();
}

TEST_P(BothSockets, ClientsThatLeaveBeforeTheReplyCostNothing) {
  const size_t usual = sockets();
  for (int i = 0; i < 50; ++i) connect().send(request_line + "\r\n");
  rig.expect_recovered();
  EXPECT_TRUE(eventually([&] { return sockets() <= usual; }));
}

INSTANTIATE_TEST_SUITE_P(Each, BothSockets, ::testing::Values("port", "control"),
                         [](const auto& name) { return name.param; });

}  // namespace
}  // namespace npud::testing
