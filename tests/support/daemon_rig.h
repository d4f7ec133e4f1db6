#pragma once

#include <map>
#include <memory>

#include "core/model/device.h"
#include "tests/sim/machine.h"
#include "tests/support/connection.h"
#include "tests/support/process.h"

namespace npud::testing {

// An exposition. Series are written as they stand there: R"(npu_present{device="rknpu0"})".
struct Scrape {
  std::string text;

  Figure operator[](std::string_view series) const;
  // Over the series that start so.
  double sum(std::string_view prefix) const;
};

// The real programs on a simulated machine, with loopback ports and a folder of their own.
class DaemonRig {
 public:
  explicit DaemonRig(std::string machine, const std::string& configuration = "");
  DaemonRig(const DaemonRig&) = delete;
  DaemonRig& operator=(const DaemonRig&) = delete;
  // Expects a clean exit, which is also how the sanitizers' findings show.
  ~DaemonRig();

  void set_faults(std::set<std::string> faults);
  void set_tree(const sim::Tree& tree) { writer_.write(tree); }
  void configure(const std::string& text) const;

  std::vector<std::string> arguments() const;
  // Returns once npud is ready.
  void start(const std::vector<std::string>& environment = {});
  int stop(int signal);

  Outcome once() const;
  Scrape scrape() const;
  // Whether the series comes to have the value; an empty value waits for it to go.
  bool reaches(const std::string& series, Figure value) const;
  Outcome npudctl(std::vector<std::string> words, std::optional<uid_t> user = {}) const;

  TempFolder folder;
  std::string root = folder / "root";
  std::string socket = folder / "run/npud.sock";
  std::string listen_address = "127.0.0.1:0";  // Empty leaves it to the configuration.
  std::vector<std::string> more_arguments;
  std::unique_ptr<Process> daemon;
  uint16_t port = 0;

 private:
  std::string machine_;
  sim::TreeWriter writer_{root};
};

// Fails the test with promtool's findings, if it has any.
void expect_valid_exposition(const std::string& text);

}  // namespace npud::testing
