#include "daemon/web/channel.h"

#include <sys/socket.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <cstring>
#include <deque>

namespace npud {
namespace {

struct FrameHeader {
  Topic topic;
  uint32_t id;
  uint32_t body_bytes;
};

struct alignas(cmsghdr) SocketEnvelope {
  std::array<char, CMSG_SPACE(sizeof(int))> bytes{};

  void attach_to(msghdr& packet) {
    packet.msg_control = bytes.data();
    packet.msg_controllen = bytes.size();
  }
};

// What is left of a header and its body after `done` bytes.
std::array<iovec, 2> rest_of(FrameHeader& header, std::string& body, size_t done) {
  const size_t of_header = std::min(done, sizeof header);
  return {{{reinterpret_cast<char*>(&header) + of_header, sizeof header - of_header},
           {body.data() + (done - of_header), body.size() - (done - of_header)}}};
}

ssize_t send_rest(int channel, Message& message, size_t done) {
  FrameHeader header{message.topic, message.id, static_cast<uint32_t>(message.body.size())};
  auto parts = rest_of(header, message.body, done);
  msghdr packet{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
  SocketEnvelope envelope;
  if (const int socket = message.socket.get(); done == 0 && message.socket) {
    envelope.attach_to(packet);
    cmsghdr* rights = CMSG_FIRSTHDR(&packet);
    *rights = {.cmsg_len = CMSG_LEN(sizeof socket), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), &socket, sizeof socket);
  }
  return ::sendmsg(channel, &packet, MSG_DONTWAIT | MSG_NOSIGNAL);
}

}  // namespace

class Channel::End : public std::enable_shared_from_this<End> {
 public:
  End(boost::asio::io_context& loop, FileDescriptor socket, Peer peer,
      std::function<void(Message)> on_message, std::function<void()> on_end)
      : socket_(loop, socket.release()),
        is_trusted_(peer == Peer::kTrusted),
        on_message_(std::move(on_message)),
        on_end_(std::move(on_end)) {}

  void send(Message message) {
    outgoing_.push_back(std::move(message));
    if (outgoing_.size() == 1) write();
  }

  // One message a turn, so that a flood of them starves nothing else.
  void read_soon() {
    boost::asio::post(socket_.get_executor(), [self = shared_from_this()] { self->read(); });
  }

  size_t unsent() const { return outgoing_.size(); }

  void close() {
    boost::system::error_code ignored;
    socket_.close(ignored);
  }

 private:
  using Socket = boost::asio::posix::stream_descriptor;

  void when(Socket::wait_type condition, void (End::*step)()) {
    socket_.async_wait(condition,
                       [self = shared_from_this(), step](boost::system::error_code) { (*self.*step)(); });
  }

  void write() {
    while (socket_.is_open() && !outgoing_.empty()) {
      const ssize_t count = send_rest(socket_.native_handle(), outgoing_.front(), written_);
      if (count < 0 && errno != EPIPE) return when(Socket::wait_write, &End::write);
      written_ += std::max<ssize_t>(count, 0);
      // Reading notices that the peer has gone.
      if (count >= 0 && written_ < sizeof(FrameHeader) + outgoing_.front().body.size()) continue;
      outgoing_.pop_front();
      written_ = 0;
    }
    if (std::exchange(reading_is_held_, false)) read_soon();
  }

  ssize_t receive_rest() {
    auto parts = rest_of(header_, incoming_.body, received_);
    msghdr packet{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
    SocketEnvelope envelope;
    if (is_trusted_) envelope.attach_to(packet);
    const ssize_t count = ::recvmsg(socket_.native_handle(), &packet, MSG_DONTWAIT);
    if (const cmsghdr* rights = count > 0 ? CMSG_FIRSTHDR(&packet) : nullptr) {
      int socket = -1;
      std::memcpy(&socket, CMSG_DATA(rights), sizeof socket);
      incoming_.socket.reset(socket);
    }
    return count;
  }

  void read() {
    if (!socket_.is_open()) return;
    reading_is_held_ = !is_trusted_ && !outgoing_.empty();
    if (reading_is_held_) return;
    while (received_ < sizeof header_ + incoming_.body.size()) {
      const ssize_t count = receive_rest();
      if (count < 0 && errno == EAGAIN) return when(Socket::wait_read, &End::read);
      if (count <= 0) return on_end_();
      received_ += count;
      if (received_ != sizeof header_) continue;
      if (!is_trusted_ && header_.body_bytes > sizeof(double)) return on_end_();
      incoming_.body.resize(header_.body_bytes);
    }
    incoming_.topic = header_.topic;
    incoming_.id = header_.id;
    received_ = 0;
    read_soon();
    on_message_(std::exchange(incoming_, {}));
  }

  Socket socket_;
  const bool is_trusted_;
  const std::function<void(Message)> on_message_;
  const std::function<void()> on_end_;
  std::deque<Message> outgoing_;
  size_t written_ = 0;
  FrameHeader header_{};
  Message incoming_{};
  size_t received_ = 0;
  bool reading_is_held_ = false;
};

Channel::Channel(boost::asio::io_context& loop, FileDescriptor socket, Peer peer,
                 std::function<void(Message)> on_message, std::function<void()> on_end)
    : end_(std::make_shared<End>(loop, std::move(socket), peer, std::move(on_message), std::move(on_end))) {
  end_->read_soon();
}

Channel::~Channel() {
  end_->close();
}

void Channel::send(Message message) {
  end_->send(std::move(message));
}

size_t Channel::unsent() const {
  return end_->unsent();
}

}  // namespace npud
