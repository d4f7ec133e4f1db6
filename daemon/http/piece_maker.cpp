#include "daemon/http/piece_maker.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <boost/asio/post.hpp>

namespace npud {
namespace {

PieceMaker::Piece make_piece(const Pieces& pieces) try {
  PieceMaker::Piece piece;
  piece.is_last = !pieces(piece.text);
  piece.text.shrink_to_fit();
  return piece;
} catch (const std::exception& failure) {
  spdlog::error("a request failed: {}", failure.what());
  return {.failed = true};
}

}  // namespace

void PieceMaker::place(Order order) {
  if (is_stopped_) return;
  orders_.push_back(std::move(order));
  make_next();
}

void PieceMaker::stop() {
  is_stopped_ = true;
  orders_.clear();
  if (thread_) thread_->join();
}

void PieceMaker::make_next() {
  if (is_busy_) return;
  orders_.remove_if([](const Order& order) { return !order.is_wanted(); });
  if (orders_.empty()) return;
  // The oldest order of the next user by number, going round.
  const auto next = std::ranges::min_element(
      orders_, {}, [&](const Order& order) { return static_cast<uid_t>(order.user - last_user_ - 1); });
  last_user_ = next->user;
  is_busy_ = true;
  if (!thread_) thread_.emplace(1);
  boost::asio::post(*thread_, [this, order = std::move(*next)]() mutable {
    Piece piece = make_piece(*order.pieces);
    boost::asio::post(loop_, [this, order = std::move(order), piece = std::move(piece)]() mutable {
      is_busy_ = false;
      order.deliver(std::move(piece));
      make_next();
    });
  });
  orders_.erase(next);
}

}  // namespace npud
