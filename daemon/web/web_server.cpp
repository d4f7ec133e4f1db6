#include "daemon/web/web_server.h"

#include <sys/prctl.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <ctime>

#include "daemon/http/server.h"
#include "daemon/web/confinement.h"
#include "daemon/web/protocol.h"
#include "daemon/web/routes.h"
#include "daemon/web/web_guard.h"

namespace npud {
namespace {

// Under Prometheus's usual timeout, so that it shows the reason.
constexpr Duration kLongestWaitForAnswer = std::chrono::seconds(8);
constexpr size_t kMostUnsent = 1024;
constexpr const char* kNoAnswer = "npud does not answer.\n";

class WebServer {
 public:
  MaybeError run() {
    const auto is_filtered = restrict_system_calls();
    if (!is_filtered) return is_filtered.error();
    parent_.send({Topic::kStarted, *is_filtered});
    loop_.run();
    return failure_;
  }

 private:
  struct Question {
    Reply reply;
    std::function<Response(std::string)> on_answer;
    boost::asio::steady_timer patience;
  };

  void receive(Message message) {
    if (message.topic == Topic::kAnswer || message.topic == Topic::kFailure) {
      const auto entry = questions_.extract(message.id);
      if (!entry) return;
      const Question& question = entry.mapped();
      return question.reply(message.topic == Topic::kAnswer
                                ? question.on_answer(std::move(message.body))
                                : Response{500, "Internal error; see npud's log.\n"});
    }
    if (message.topic == Topic::kPolicy) {
      failure_ = guard_.configure(decode_web_config(message.body));
      if (failure_) return loop_.stop();
    }
    if (message.topic == Topic::kListen) listen(std::move(message.socket));
    parent_.send({Topic::kDone, message.id});
  }

  void listen(FileDescriptor socket) {
    server_.reset();
    if (!socket) return;
    server_.emplace(
        loop_, std::move(socket),
        [this](const Request& request, const Reply& reply) { guard_.serve(request, reply); }, count_dropped_,
        [this] { return guard_.tls(); });
  }

  void route(const Request& request, const Reply& reply) {
    serve_web(request, reply, [&](Message message, std::function<Response(std::string)> on_answer) {
      if (parent_.unsent() >= kMostUnsent) return reply({503, kNoAnswer});
      const uint32_t id = message.id = ++last_id_;
      Question question{reply, std::move(on_answer), boost::asio::steady_timer(loop_, kLongestWaitForAnswer)};
      questions_.emplace(id, std::move(question))
          .first->second.patience.async_wait([this, id](boost::system::error_code) {
            if (const auto entry = questions_.extract(id)) entry.mapped().reply({503, kNoAnswer});
          });
      parent_.send(std::move(message));
    });
  }

  boost::asio::io_context loop_{1};
  Channel parent_{loop_, FileDescriptor(kChannelDescriptor), Channel::Peer::kTrusted,
                  [this](Message message) { receive(std::move(message)); }, [this] { loop_.stop(); }};
  const std::function<void(const std::string&)> count_dropped_ = [this](const std::string& reason) {
    const auto place = std::ranges::find(kWebDropReasons, reason) - kWebDropReasons.begin();
    if (parent_.unsent() < kMostUnsent) parent_.send({Topic::kDropped, static_cast<uint32_t>(place)});
  };
  WebGuard guard_{[this](std::function<void()> work) { boost::asio::post(loop_, std::move(work)); },
                  [this](const Request& request, const Reply& reply) { route(request, reply); },
                  count_dropped_};
  std::optional<HttpServer> server_;
  std::map<uint32_t, Question> questions_;
  uint32_t last_id_ = 0;
  MaybeError failure_;
};

}  // namespace

MaybeError run_web_server() {
  ::prctl(PR_SET_NAME, "npud-web");
  ::tzset();  // The log's times need a file.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGHUP, SIG_IGN);  // For `pkill -HUP npud`.
  if (auto error = drop_privileges()) return error;
  // After the change of user, which clears it. A parent that is gone already has closed the channel.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Never destroyed: the process ends with it.
  static auto* const server = new WebServer;
  return server->run();
}

}  // namespace npud
