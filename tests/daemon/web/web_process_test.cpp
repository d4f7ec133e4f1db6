#include <fcntl.h>
#include <netinet/in.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <filesystem>
#include <thread>

#include "daemon/web/confinement.h"
#include "tests/e2e/e2e.h"
#include "tests/support/footprint.h"

namespace npud::testing {
namespace {

std::string status_field(pid_t pid, const std::string& name) {
  const std::string status = read_file(fmt::format("/proc/{}/status", pid));
  return std::string(split_words(after(status, "\n" + name + ":").value(), " \t\n").at(0));
}

// As the links under /proc/<pid>/fd name it.
std::string listening_socket(uint16_t port) {
  const std::string table = read_file("/proc/net/tcp");
  for (const std::string_view line : split_lines(table)) {
    const auto columns = split_words(line);
    if (columns[1].ends_with(fmt::format(":{:04X}", port)) && columns[3] == "0A")
      return fmt::format("socket:[{}]", columns[9]);
  }
  return "none";
}

class WebProcess : public ::testing::Test {
 protected:
  pid_t web() const { return web_process_of(rig.daemon->pid()); }
  bool is_replaced(pid_t old) const {
    return eventually([&] {
      return web() != 0 && web() != old && Connection(rig.port).request("GET", "/-/healthy").status == 200;
    });
  }

  DaemonRig rig{"rk3588"};
};

TEST_F(WebProcess, HoldsThePortAloneWithNoCapabilityAndNothingOfNpuds) {
  rig.start({"TOKEN=hunter2"});
  const std::string socket = listening_socket(rig.port);
  EXPECT_EQ(count_descriptors(web(), socket), 1U);
  EXPECT_EQ(count_descriptors(rig.daemon->pid(), socket), 0U);
  for (const char* set : {"CapInh", "CapPrm", "CapEff", "CapAmb"})
    EXPECT_EQ(status_field(web(), set), "0000000000000000") << set;
  EXPECT_NE(status_field(web(), "Uid"), "0");
  EXPECT_EQ(status_field(web(), "NoNewPrivs"), "1");
  EXPECT_EQ(status_figure(web(), "Seccomp_filters"), status_figure(rig.daemon->pid(), "Seccomp_filters") + 1);
  EXPECT_EQ(count_descriptors(web(), rig.folder.path()), 0U);
  EXPECT_THAT(read_file(fmt::format("/proc/{}/environ", web())), Not(HasSubstr("hunter2")));
}

TEST_F(WebProcess, IsReplacedWhenItDiesAndKeepsItsPortAndItsCpuTime) {
  rig.start();
  for (const int signal : {SIGKILL, SIGTERM}) {
    for (int i = 0; i < 300; ++i)
      Connection(rig.port).request("GET", "/status.js", "Accept-Encoding: gzip\r\n");
    const Figure cpu = rig.scrape()["process_cpu_seconds_total"];
    const pid_t old = web();
    ::kill(old, signal);
    ASSERT_TRUE(is_replaced(old));
    EXPECT_EQ(rig.scrape()[kRknpuPresent], 1);
    EXPECT_GE(rig.scrape()["process_cpu_seconds_total"], cpu);
    EXPECT_THAT(rig.daemon->err(), HasSubstr(fmt::format("killed by signal {}; starting another", signal)));
  }
  EXPECT_EQ(children_of(rig.daemon->pid()).size(), 1U);
}

TEST_F(WebProcess, IsReplacedWhenItHangs) {
  rig.start({"WATCHDOG_USEC=1500000"});
  const pid_t old = web();
  ::kill(old, SIGSTOP);
  EXPECT_EQ(rig.npudctl({"reload"}).status, 0);
  EXPECT_TRUE(is_replaced(old));
  EXPECT_THAT(rig.daemon->err(), HasSubstr("the web process does not answer"));
}

TEST_F(WebProcess, DiesWithNpudEvenWhileStopped) {
  rig.start();
  const pid_t child = web();
  ::kill(child, SIGSTOP);
  rig.stop(SIGKILL);
  EXPECT_TRUE(eventually([&] { return members_of_session(child).empty(); }));
  EXPECT_FALSE(Connection(rig.port));
}

TEST_F(WebProcess, CallsNpudUnhealthyWhileItHangs) {
  rig.start();
  rig.daemon->signal(SIGSTOP);
  Connection scraper(rig.port);
  scraper.send("GET /metrics HTTP/1.1\r\n\r\n");
  EXPECT_EQ(Connection(rig.port).request("GET", "/-/healthy").status, 503);
  EXPECT_EQ(scraper.receive().status, 503);
  rig.daemon->signal(SIGCONT);
  EXPECT_EQ(scraper.request("GET", "/-/healthy").body, "npud is healthy.\n");
}

TEST_F(WebProcess, CountsInTheProcessMetrics) {
  rig.start();
  const Scrape alone = rig.scrape();
  EXPECT_EQ(alone["process_threads"],
            status_figure(rig.daemon->pid(), "Threads") + status_figure(web(), "Threads"));
  EXPECT_GT(alone["process_resident_memory_bytes"],
            1024 * (status_figure(rig.daemon->pid(), "VmRSS") + status_figure(web(), "VmRSS") / 2));
  std::vector<Connection> clients;
  for (int i = 0; i < 100; ++i) clients.emplace_back(rig.port).request("GET", "/-/ready");
  EXPECT_GT(rig.scrape()["process_open_fds"], *alone["process_open_fds"] + 80);
}

TEST_F(WebProcess, ThatCannotStartEndsNpudWithTheCause) {
  const Outcome missing = run({rig.arguments(), {"NPUD_LAUNCHER=/nonexistent/npud"}});
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.err, HasSubstr("cannot start the web process from /nonexistent/npud: No such file"));
  const Outcome failing = run({rig.arguments(), {"NPUD_LAUNCHER=/bin/false"}});
  EXPECT_EQ(failing.status, 1);
  EXPECT_THAT(failing.err, HasSubstr("npud: the web process "));
}

TEST_F(WebProcess, WithoutSeccompServesAndSaysSo) {
  // To this thread and its children, the kernel answers as one without seccomp does.
  std::thread([this] {
    scmp_filter_ctx filter = ::seccomp_init(SCMP_ACT_ALLOW);
    const scmp_arg_cmp is_seccomp{0, SCMP_CMP_EQ, PR_SET_SECCOMP};
    ::seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1, &is_seccomp);
    ::seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(seccomp), 0, nullptr);
    EXPECT_EQ(::seccomp_load(filter), 0);
    ::seccomp_release(filter);
    rig.start();
    EXPECT_EQ(rig.scrape()[kRknpuPresent], 1);
    EXPECT_EQ(status_field(web(), "CapPrm"), "0000000000000000");
    EXPECT_THAT(rig.daemon->err(), HasSubstr("this kernel has no seccomp"));
    EXPECT_THAT(rig.npudctl({"status"}).out, HasSubstr("this kernel has no seccomp"));
    EXPECT_EQ(rig.stop(SIGTERM), 0);
  }).join();
}

// The errno of a call in a new process, or 0.
int outcome_of(const std::function<int64_t()>& call, bool filtered) {
  const pid_t child = ::fork();
  if (child == 0) {
    if (filtered && !restrict_system_calls().value_or(false)) ::_exit(255);
    ::_exit(call() < 0 ? errno : 0);
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST_F(WebProcess, ItsFilterLetsItOpenNoFileConnectNowhereAndStartNothing) {
  rig.start();
  const sockaddr_in own_port{AF_INET, htons(rig.port), {htonl(INADDR_LOOPBACK)}};
  const auto* address = reinterpret_cast<const sockaddr*>(&own_port);
  const FileDescriptor spare(::socket(AF_INET, SOCK_STREAM, 0));
  const std::string file = rig.folder / "npud.yaml";
  const pid_t test = ::getpid();
  const std::map<std::string, std::function<int64_t()>> calls{
      {"open", [&] { return ::open(file.c_str(), O_RDONLY); }},
      {"access", [&] { return ::access(file.c_str(), F_OK); }},
      {"socket", [] { return ::socket(AF_UNIX, SOCK_STREAM, 0); }},
      {"connect", [&] { return ::connect(spare.get(), address, sizeof own_port); }},
      {"fast open", [&] { return ::sendto(spare.get(), "", 0, MSG_FASTOPEN, address, sizeof own_port); }},
      {"fork", [] { return ::fork(); }},
      {"exec", [] { return ::execl("/bin/true", "true", nullptr); }},
      {"kill", [&] { return ::kill(test, 0); }},
      {"tgkill", [&] { return ::tgkill(test, test, 0); }},
  };
  for (const auto& [name, call] : calls) {
    EXPECT_EQ(outcome_of(call, true), EPERM) << name;
    EXPECT_NE(outcome_of(call, false), EPERM) << name;
  }
}

}  // namespace
}  // namespace npud::testing
