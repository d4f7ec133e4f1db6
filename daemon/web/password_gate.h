#pragma once

#include <deque>
#include <map>
#include <set>

#include "core/base/worker.h"

namespace npud {

struct Credentials {
  std::string user;
  std::string password;
};

// From the value of an Authorization header.
std::optional<Credentials> parse_basic_authorization(std::string_view header);

// Checks passwords against bcrypt hashes on a thread of its own, one at a time, and remembers the
// results. Its methods and the answers run on the event loop.
class PasswordGate {
 public:
  enum class Verdict { kRight, kWrong, kBusy };
  using Answer = std::function<void(Verdict)>;
  // Runs a function on the event loop; called from any thread.
  using Post = std::function<void(std::function<void()>)>;

  explicit PasswordGate(Post post) : post_(std::move(post)) {}

  // `hashes`, by user, must not be empty.
  void check(const Credentials& credentials, const std::map<std::string, std::string>& hashes, Answer answer);

 private:
  struct Attempt {
    std::string password;
    std::string hash;
    bool matches = false;
  };
  struct Waiting {
    std::string key;
    Attempt attempt;
    bool user_exists;
    Answer answer;
  };

  std::optional<Verdict> recall(const std::string& key) const;
  void start_next();
  void finish_first();

  Post post_;
  std::deque<Waiting> waiting_;
  // Apart, so that guesses cannot push a scraper's password out.
  std::set<std::string> right_;
  std::set<std::string> wrong_;
  std::shared_ptr<Attempt> running_ = std::make_shared<Attempt>();
  std::optional<Worker> worker_;
};

}  // namespace npud
