#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "config/listen_address.h"
#include "core/base/file_descriptor.h"
#include "core/base/result.h"
#include "daemon/http/message.h"

namespace npud {

Result<FileDescriptor> listen_tcp(const ListenAddress& address);
uint16_t bound_port(int socket);

// Makes the folder if needed. Replaces a socket file that nobody answers on, and no other file.
Result<FileDescriptor> listen_unix(const std::string& path);

// Nothing for a TCP connection.
std::optional<Peer> peer_of(int connection);

// Removes a socket file when it goes, unless another program has replaced that file meanwhile.
class SocketFileRemover {
 public:
  explicit SocketFileRemover(std::string path);
  SocketFileRemover(const SocketFileRemover&) = delete;
  SocketFileRemover& operator=(const SocketFileRemover&) = delete;
  ~SocketFileRemover();

 private:
  std::string path_;
  std::optional<ino_t> inode_;
};

}  // namespace npud
