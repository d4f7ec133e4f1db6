#include <nlohmann/json.hpp>

#include "tests/faults/fault_rig.h"
#include "tests/support/footprint.h"

namespace npud::testing {
namespace {

// Each has asked, has been answered, and reads no further than the headers.
std::vector<Connection> clients_that_never_read(const FaultRig& rig, const std::string& target, int count) {
  std::vector<Connection> clients;
  for (int i = 0; i < count; ++i) {
    clients.emplace_back(rig.socket).send("GET " + target + " HTTP/1.1\r\nHost: npud\r\n\r\n");
    EXPECT_EQ(clients.back().receive(false).status, 200);
  }
  return clients;
}

void store_failures(FaultRig& rig, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += failure_line(i);
  write_file(rig.logs + "/app.log", text);
  ASSERT_TRUE(eventually([&] { return rig.scrape().sum("npu_events_total{") == count; }));
}

TEST(LongReplies, ClientsThatNeverReadTheEventsHoldLittleMemory) {
  FaultRig rig;
  rig.start_healthy();
  store_failures(rig, 10'000);
  const int64_t before_kib = status_figure(rig.daemon->pid(), "RssAnon");
  const auto clients = clients_that_never_read(rig, "/v1/events", 30);
  EXPECT_EQ(occurrences(Connection(rig.socket).request("GET", "/v1/events").body, "\"kind\""), 10'000U);
  // The first write to the database may fall between the two figures. One whole reply is 7 MiB.
  EXPECT_TRUE(kSanitized || status_figure(rig.daemon->pid(), "RssAnon") < before_kib + (30 << 10));
  rig.expect_unharmed();
}

TEST(LongReplies, ThoseThatWaitLongestGiveWayToOneThatIsRead) {
  FaultRig rig;
  rig.start_healthy();
  std::string text;
  for (int i = 1; i <= 3000; ++i) text += layer_line(i, "Conv" + std::string(900, 'x'));
  write_file(rig.logs + "/app.log", text + profile_end_line());
  size_t reply_bytes = 0;
  const auto is_whole = [&] {
    const std::string body = Connection(rig.socket).request("GET", "/v1/profiles").body;
    reply_bytes = body.size();
    return occurrences(body, "\"fallback\"") == 3000;
  };
  ASSERT_TRUE(eventually(is_whole));
  const auto fitting = static_cast<int>((size_t{16} << 20U) / reply_bytes) + 1;
  const auto clients = clients_that_never_read(rig, "/v1/profiles", fitting + 3);
  EXPECT_TRUE(rig.exceeds(dropped("http_replies"), 0));
  EXPECT_TRUE(is_whole());
}

TEST(LongReplies, AreTheSameDocumentToEveryClient) {
  FaultRig rig;
  rig.start_healthy();
  Connection client(rig.socket);
  EXPECT_EQ(client.request("GET", "/v1/events").body, "{\n  \"events\": [],\n  \"last_id\": 0\n}\n");
  store_failures(rig, 100);
  EXPECT_EQ(client.request("HEAD", "/v1/events").status, 200);
  const HttpReply reply = client.request("GET", "/v1/events?limit=90");
  EXPECT_THAT(reply.headers, HasSubstr("chunked"));
  const auto document = nlohmann::json::parse(reply.body);
  EXPECT_EQ(reply.body, document.dump(2) + "\n");
  EXPECT_EQ(document.at("events").size(), 90U);
  EXPECT_EQ(document.at("events").back().at("id"), document.at("last_id"));
  EXPECT_EQ(client.request("GET", "/v1/history").status, 200);

  const Outcome old_client = run({{"curl", "-s", "--noproxy", "*", "--http1.0", "--unix-socket", rig.socket,
                                   "http://npud/v1/events?limit=90"}});
  EXPECT_EQ(old_client.out, reply.body);
}

}  // namespace
}  // namespace npud::testing
