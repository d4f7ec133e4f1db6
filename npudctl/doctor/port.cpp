#include "npudctl/doctor/port.h"

#include <fmt/core.h>
#include <netdb.h>
#include <sys/socket.h>

#include <memory>

#include "collectors/processes/parsers.h"
#include "core/base/file_descriptor.h"
#include "core/base/text.h"
#include "core/host/attributes.h"
#include "core/host/linux_host.h"
#include "core/host/proc.h"

namespace npud::doctor {
namespace {

// The errno, or 0.
int try_to_bind(const std::string& ip, uint16_t port) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (::getaddrinfo(ip.c_str(), std::to_string(port).c_str(), &hints, &found) != 0) return EADDRNOTAVAIL;
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);
  const FileDescriptor socket(::socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!socket) return errno;
  const int on = 1;
  const int off = 0;
  // As the daemon does; it also keeps this socket out of the way of one that starts now.
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  if (found->ai_family == AF_INET6) ::setsockopt(socket.get(), IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
  return ::bind(socket.get(), found->ai_addr, found->ai_addrlen) == 0 ? 0 : errno;
}

void name_holder(Host& host, const std::string& socket_link, PortTrouble& trouble) {
  for (const std::string& pid : entries(host, "/proc")) {
    if (!parse_integer(pid)) continue;
    const std::string folder = "/proc/" + pid;
    for (const std::string& descriptor : entries(host, folder + "/fd")) {
      if (host.link(folder + "/fd/" + descriptor).value_or("") != socket_link) continue;
      trouble.pid = static_cast<int>(*parse_integer(pid));
      trouble.command = read_text(host, folder + "/comm");
      // Stopping npud's web process would only make npud start another.
      const auto stat = processes::parse_stat(read_text(host, folder + "/stat"));
      if (stat && trouble.command == "npud-web") {
        trouble.pid = stat->parent;
        trouble.command = "npud";
        if (const auto parent = host.stat(proc_path(stat->parent, "")))
          trouble.user = host.user_name(parent->owner);
      }
      return;
    }
  }
}

}  // namespace

void name_listener(Host& host, PortTrouble& trouble) {
  // sl local_address rem_address st tx_queue:rx_queue tr:when retrnsmt uid timeout inode
  const std::string table = read_text(host, "/proc/net/tcp") + "\n" + read_text(host, "/proc/net/tcp6");
  const std::string port = fmt::format(":{:04X}", trouble.address.port);
  for (const std::string_view line : split_lines(table)) {
    const auto columns = split_words(line);
    if (columns.size() < 10 || !columns[1].ends_with(port) || columns[3] != "0A") continue;
    if (const auto uid = parse_integer(columns[7]))
      trouble.user = host.user_name(static_cast<uint32_t>(*uid));
    name_holder(host, fmt::format("socket:[{}]", columns[9]), trouble);
    return;
  }
}

std::optional<PortTrouble> find_port_trouble(const ListenAddress& address) {
  if (address.port == 0) return std::nullopt;
  int code = try_to_bind(address.ip.empty() ? "::" : address.ip, address.port);
  if (address.ip.empty() && code != 0 && code != EADDRINUSE) code = try_to_bind("0.0.0.0", address.port);
  // The service may have a right to low ports that the caller lacks.
  if (code == 0 || code == EACCES) return std::nullopt;
  PortTrouble trouble{address, system_error("cannot listen on " + address.text(), code)};
  trouble.error.code = code;
  if (code == EADDRINUSE) {
    // Ports are this network namespace's, whatever --path.rootfs says.
    Deadline deadline;
    LinuxHost host("/", deadline);
    deadline.start(std::chrono::seconds(5));
    name_listener(host, trouble);
    deadline.finish();
  }
  return trouble;
}

}  // namespace npud::doctor
