#include "tests/support/daemon_rig.h"

#include <algorithm>
#include <csignal>

#include "core/base/text.h"

namespace npud::testing {

Figure Scrape::operator[](std::string_view series) const {
  const auto rest = after(text, "\n" + std::string(series) + " ");
  return rest ? parse_number(rest->substr(0, rest->find('\n'))) : std::nullopt;
}

double Scrape::sum(std::string_view prefix) const {
  double total = 0;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with(prefix)) total += parse_number(line.substr(line.rfind(' '))).value();
  }
  return total;
}

DaemonRig::DaemonRig(std::string machine, const std::string& configuration) : machine_(std::move(machine)) {
  set_faults({});
  configure(configuration);
}

DaemonRig::~DaemonRig() {
  if (!daemon) return;
  try {
    EXPECT_EQ(stop(SIGTERM), 0);
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
}

void DaemonRig::set_faults(std::set<std::string> faults) {
  writer_.write(sim::draw_machine(machine_, {.faults = std::move(faults)}));
}

void DaemonRig::configure(const std::string& text) const {
  write_file(folder / "draft.yaml", text);
  std::filesystem::rename(folder / "draft.yaml", folder / "npud.yaml");
}

std::vector<std::string> DaemonRig::arguments() const {
  std::vector<std::string> words{build_path("bin/npud"), "--path.rootfs=" + root,
                                 "--control.socket=" + socket, "--path.state=" + folder / "state",
                                 "--config.file=" + folder / "npud.yaml"};
  if (!listen_address.empty()) words.push_back("--web.listen-address=" + listen_address);
  words.insert(words.end(), more_arguments.begin(), more_arguments.end());
  return words;
}

void DaemonRig::start(const std::vector<std::string>& environment) {
  daemon = std::make_unique<Process>(Launch{arguments(), environment});
  eventually([&] { return !daemon->running() || contains(daemon->err(), " ready\n"); });
  const std::string log = daemon->err();
  const auto found = leading_integer(after(log, "://127.0.0.1:").value_or(""));
  if (!found || !contains(log, " ready\n")) throw std::runtime_error("npud did not start:\n" + log);
  port = static_cast<uint16_t>(*found);
}

int DaemonRig::stop(int signal) {
  daemon->signal(signal);
  const int status = daemon->wait();
  if (::testing::Test::HasFailure() || (status != 0 && signal != SIGKILL)) std::cerr << daemon->err();
  daemon.reset();
  return status;
}

Outcome DaemonRig::once() const {
  Launch launch{arguments()};
  launch.arguments.emplace_back("--once");
  return run(launch);
}

Scrape DaemonRig::scrape() const {
  const HttpReply reply = Connection(port).request("GET", "/metrics");
  EXPECT_EQ(reply.status, 200);
  return {reply.body};
}

bool DaemonRig::reaches(const std::string& series, Figure value) const {
  if (eventually([&] { return scrape()[series] == value; })) return true;
  std::cerr << scrape().text;
  return false;
}

Outcome DaemonRig::npudctl(std::vector<std::string> words, std::optional<uid_t> user) const {
  // A socket that is named must answer.
  const bool looks_by_itself = !daemon && std::ranges::count(words, "--path.rootfs") > 0;
  if (!looks_by_itself) words.insert(words.begin(), {"--socket", socket});
  words.insert(words.begin(), build_path("bin/npudctl"));
  return run({words, {}, user});
}

void expect_valid_exposition(const std::string& text) {
  const TempFolder folder;
  write_file(folder / "metrics", text);
  const Outcome check = run({{"sh", "-c", R"(promtool check metrics <"$0")", folder / "metrics"}});
  EXPECT_EQ(check.status, 0) << check.out << check.err;
}

}  // namespace npud::testing
