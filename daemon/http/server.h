#pragma once

#include <memory>

#include "core/base/file_descriptor.h"
#include "daemon/http/message.h"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming): Asio's name
}

namespace npud {

class TlsContext;

// What a connection must use now; null for plain HTTP.
using TlsSource = std::function<std::shared_ptr<const TlsContext>()>;

// HTTP/1.1 on one listening socket, TCP or Unix: keep-alive, HEAD, gzip and limits. Each server has
// its own allowance of connections and of unread replies, so that clients of one cannot starve another.
class HttpServer {
 public:
  // `on_drop` receives a reason for npud_dropped_total.
  HttpServer(boost::asio::io_context& loop, FileDescriptor listener, Handler handler,
             std::function<void(const std::string&)> on_drop, TlsSource tls = {});
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

 private:
  class Acceptor;

  std::shared_ptr<Acceptor> acceptor_;
};

}  // namespace npud
