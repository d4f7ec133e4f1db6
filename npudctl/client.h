#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "core/base/result.h"
#include "core/base/time.h"

namespace npud {

// The daemon's control API.
class Client {
 public:
  // With an empty path: NPUD_SOCKET, else the user's own daemon, else the system's.
  explicit Client(const std::string& socket);

  // A refusal's `code` is its HTTP status, negated.
  Result<nlohmann::json> get(const std::string& target) const;
  Result<nlohmann::json> post(const std::string& target, Duration timeout = std::chrono::minutes(1)) const;

  // By --socket or NPUD_SOCKET. Such a daemon may watch another machine, so nothing stands in for it.
  bool is_named() const { return named_; }
  // Whether the caller may look at this machine by itself instead.
  bool allows_fallback(const Error& error) const { return !named_ && means_no_daemon(error); }

  static bool means_no_daemon(const Error& error);
  // For one part of a path, or a query's value.
  static std::string escape(std::string_view text);

 private:
  Result<nlohmann::json> call(std::string_view method, const std::string& target, Duration timeout) const;

  std::vector<std::string> sockets_;
  bool named_ = true;
};

}  // namespace npud
