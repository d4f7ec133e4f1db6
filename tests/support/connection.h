#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/file_descriptor.h"
#include "tests/common/loopback.h"

namespace npud::testing {

struct HttpReply {
  int status = 0;  // 0 if the connection ended first.
  std::string headers;
  std::string body;
};

// A client that can also send what no HTTP library would.
class Connection {
 public:
  explicit Connection(uint16_t loopback_port);
  explicit Connection(const std::string& unix_socket);

  explicit operator bool() const { return static_cast<bool>(socket_); }
  void send(const std::string& bytes);
  HttpReply receive(bool has_body = true);
  HttpReply request(const std::string& method, const std::string& target, const std::string& headers = "");

 private:
  bool fill();
  // These give nothing if the connection ends first.
  std::optional<std::string> take(size_t bytes);
  std::optional<std::string> take_through(const std::string& end);
  std::optional<std::string> take_chunks();

  FileDescriptor socket_;
  std::string pending_;
};

}  // namespace npud::testing
