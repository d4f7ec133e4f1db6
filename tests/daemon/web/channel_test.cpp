#include "daemon/web/channel.h"

#include <gtest/gtest.h>
#include <sys/socket.h>

#include <boost/asio/io_context.hpp>

#include "daemon/web/protocol.h"

namespace npud::testing {
namespace {

class WebChannel : public ::testing::Test {
 protected:
  WebChannel() {
    ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
    daemon.emplace(
        loop, FileDescriptor(ends[0]), Channel::Peer::kUntrusted,
        [this](Message message) {
          daemon->send({Topic::kAnswer, message.id, answer});
          questions.push_back(std::move(message));
        },
        [this] { daemon.reset(); });
    web.emplace(
        webs_loop, FileDescriptor(ends[1]), Channel::Peer::kTrusted,
        [this](Message message) { answers.push_back(std::move(message)); }, [this] { web.reset(); });
  }

  void run_both() {
    while (loop.poll() + webs_loop.poll() > 0) {
    }
  }

  boost::asio::io_context loop;
  boost::asio::io_context webs_loop;
  std::array<int, 2> ends{};
  std::optional<Channel> daemon;
  std::optional<Channel> web;
  std::string answer = std::string(1 << 20, 'x');
  std::vector<Message> questions;
  std::vector<Message> answers;
};

TEST_F(WebChannel, APeerThatDoesNotReadCostsOneAnswer) {
  for (uint32_t id = 0; id < 20; ++id) web->send({Topic::kAskMetrics, id});
  loop.poll();
  EXPECT_EQ(questions.size(), 1U);
  run_both();
  ASSERT_EQ(answers.size(), 20U);
  EXPECT_EQ(answers.back().id, 19U);
  EXPECT_TRUE(answers.back().body == answer);
}

TEST_F(WebChannel, SocketsPassOnlyToTheWebProcess) {
  web->send({.topic = Topic::kAskReady, .socket = FileDescriptor(::socket(AF_UNIX, SOCK_STREAM, 0))});
  daemon->send({.topic = Topic::kListen, .socket = FileDescriptor(::socket(AF_UNIX, SOCK_STREAM, 0))});
  run_both();
  EXPECT_FALSE(questions.at(0).socket);
  EXPECT_TRUE(answers.at(0).socket);
}

TEST_F(WebChannel, TextFromTheWebProcessEndsIt) {
  web->send({Topic::kAskPageData, 1, "GET /status.json"});
  run_both();
  EXPECT_TRUE(questions.empty());
  EXPECT_FALSE(daemon);
  EXPECT_FALSE(web);
}

TEST(WebProtocol, EverySettingArrivesWhateverItsBytes) {
  const WebConfig config{TlsConfig{{"a", "caf\xe9.crt", "b"},
                                   {"c", "d", "e"},
                                   {"f", "g", "h"},
                                   ClientAuth::kRequireAny,
                                   {"i"},
                                   TlsVersion::k10,
                                   TlsVersion::k11,
                                   {{"j", "k"}},
                                   {"l"},
                                   false},
                         {{"user", "hash"}},
                         {{"X-Frame-Options", "deny"}}};
  EXPECT_EQ(decode_web_config(encode_web_config(config)), config);
  EXPECT_EQ(decode_web_config(encode_web_config({})), WebConfig{});
}

}  // namespace
}  // namespace npud::testing
