#include "daemon/web/web_child.h"

#include <fcntl.h>
#include <spawn.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>

#include "core/base/version.h"
#include "daemon/web/protocol.h"

namespace npud {
namespace {

// The rest of the environment may hold secrets.
std::vector<std::string> child_environment() {
  std::vector<std::string> environment;
  for (const char* name : {"TZ", "JOURNAL_STREAM", "LD_LIBRARY_PATH"}) {
    if (const char* value = std::getenv(name)) environment.push_back(fmt::format("{}={}", name, value));
  }
  return environment;
}

std::vector<char*> as_argument_list(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

}  // namespace

Result<WebChild> spawn_web_child() {
  // In the packages, /proc/self/exe is the carried loader.
  const char* launcher = ::secure_getenv("NPUD_LAUNCHER");
  const std::string program = launcher != nullptr ? launcher : "/proc/self/exe";
  const std::string subject = "cannot start the web process from " + program;
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return system_error(subject, errno);
  WebChild child{.channel = FileDescriptor(ends[0])};
  const FileDescriptor its_end(ends[1]);

  std::vector<std::string> arguments{"npud", std::string(kWebProcessFlag), version(),
                                     spdlog::level::to_string_view(spdlog::get_level()).data()};
  auto environment = child_environment();
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, its_end.get(), kChannelDescriptor);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
    ::posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  ::posix_spawn_file_actions_addclosefrom_np(&actions, kChannelDescriptor + 1);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);  // Ctrl-C is for npud to handle.
  std::signal(SIGCHLD, SIG_DFL);  // Left ignored by a parent, it would free the pid before we kill it.
  const int error = ::posix_spawn(&child.pid, program.c_str(), &actions, &attributes,
                                  as_argument_list(arguments).data(), as_argument_list(environment).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return system_error(subject, error);
  return child;
}

WebChildEnd end_web_child(pid_t pid) {
  int status = 0;
  rusage usage{};
  // A child that has become another user may be beyond our signals. It ends with its channel.
  const int options = ::kill(pid, SIGKILL) == 0 ? 0 : WNOHANG;
  while (::wait4(pid, &status, options, &usage) < 0 && errno == EINTR) {
  }
  const auto seconds = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
  };
  return {WIFSIGNALED(status) ? fmt::format("was killed by signal {}", WTERMSIG(status))
                              : fmt::format("exited with status {}", WEXITSTATUS(status)),
          seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

}  // namespace npud
