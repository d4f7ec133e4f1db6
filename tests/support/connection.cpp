#include "tests/support/connection.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>

#include "core/base/text.h"

namespace npud::testing {
namespace {

template <typename Address>
FileDescriptor connect_to(int family, const Address& address) {
  FileDescriptor socket(::socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
#ifdef __SANITIZE_THREAD__
  const timeval patience{300, 0};  // The largest replies take it a minute on a busy machine.
#else
  const timeval patience{45, 0};
#endif
  ::setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    socket.reset();
  return socket;
}

}  // namespace

Connection::Connection(uint16_t loopback_port) : socket_(connect_to(AF_INET, loopback(loopback_port))) {}

Connection::Connection(const std::string& unix_socket) {
  sockaddr_un address{.sun_family = AF_UNIX};
  unix_socket.copy(address.sun_path, sizeof address.sun_path - 1);
  socket_ = connect_to(AF_UNIX, address);
}

void Connection::send(const std::string& bytes) {
  ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

bool Connection::fill() {
  std::array<char, 16384> buffer{};
  const ssize_t count = ::recv(socket_.get(), buffer.data(), buffer.size(), 0);
  if (count < 0 && errno == EAGAIN) throw std::runtime_error("the server neither answered nor closed");
  if (count > 0) pending_.append(buffer.data(), static_cast<size_t>(count));
  return count > 0;
}

std::optional<std::string> Connection::take(size_t bytes) {
  while (pending_.size() < bytes) {
    if (!fill()) return std::nullopt;
  }
  std::string taken = pending_.substr(0, bytes);
  pending_.erase(0, bytes);
  return taken;
}

std::optional<std::string> Connection::take_through(const std::string& end) {
  while (!contains(pending_, end)) {
    if (!fill()) return std::nullopt;
  }
  return take(pending_.find(end) + end.size());
}

std::optional<std::string> Connection::take_chunks() {
  std::string body;
  while (const auto size = parse_integer(take_through("\r\n").value_or(""), 16)) {
    const auto chunk = take(*size + 2);
    if (!chunk) break;
    if (*size == 0) return body;
    body.append(*chunk, 0, *size);
  }
  return std::nullopt;
}

HttpReply Connection::receive(bool has_body) {
  const auto headers = take_through("\r\n\r\n");
  if (!headers) return {};
  std::optional<std::string> body = "";
  if (has_body) {
    body = contains(*headers, "Transfer-Encoding: chunked")
               ? take_chunks()
               : take(leading_integer(after(*headers, "Content-Length:").value_or("")).value_or(0));
  }
  if (!body) return {};
  return {static_cast<int>(leading_integer(after(*headers, " ").value_or("")).value_or(0)), *headers, *body};
}

HttpReply Connection::request(const std::string& method, const std::string& target,
                              const std::string& headers) {
  send(method + " " + target + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n");
  return receive(method != "HEAD");
}

}  // namespace npud::testing
