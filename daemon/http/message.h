#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace npud {

// Who is at the other end of the Unix socket, according to the kernel.
struct Peer {
  uid_t uid = 0;
  std::vector<gid_t> groups;
};

struct Request {
  std::string method;  // HEAD arrives as GET; the server drops the body.
  std::string path;
  std::map<std::string, std::string> query;
  std::optional<Peer> peer;
  std::string authorization;  // The header.
};

// Appends the next piece of a body, and says whether another follows. It is called on a thread of the
// server's, each time that the client has taken the piece before.
using Pieces = std::function<bool(std::string& piece)>;

struct Response {
  int status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  std::vector<std::pair<std::string, std::string>> headers;
  Pieces pieces;  // In place of `body`, for one that is large or slow to make.
};

// To be called on the event loop, at once or later. Calls after the first are ignored.
using Reply = std::function<void(Response)>;
using Handler = std::function<void(const Request&, Reply)>;

// Fills path and query from a request target such as "/v1/events?kind=hang".
void parse_target(std::string_view target, Request& request);

}  // namespace npud
