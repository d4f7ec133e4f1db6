#pragma once

#include <sys/types.h>

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/thread_pool.hpp>
#include <list>

#include "daemon/http/message.h"

namespace npud {

// Makes the pieces of replies off the event loop, one at a time, so that only one is ever in the making.
// Users take turns. Its methods are for the loop.
class PieceMaker {
 public:
  struct Piece {
    std::string text;
    bool is_last = true;
    bool failed = false;
  };

  struct Order {
    uid_t user = 0;
    std::shared_ptr<Pieces> pieces;
    std::function<bool()> is_wanted;
    std::function<void(Piece)> deliver;
  };

  explicit PieceMaker(boost::asio::any_io_executor loop) : loop_(std::move(loop)) {}

  // `deliver` must keep this maker alive.
  void place(Order order);
  // Waits for the piece in the making. No other is made.
  void stop();

 private:
  void make_next();

  boost::asio::any_io_executor loop_;
  std::optional<boost::asio::thread_pool> thread_;  // From the first order on.
  std::list<Order> orders_;
  uid_t last_user_ = 0;
  bool is_busy_ = false;
  bool is_stopped_ = false;
};

}  // namespace npud
