#include "analysis/profiles/failure_signs.h"

#include <algorithm>
#include <utility>

#include "analysis/logs/grouper.h"
#include "core/base/phrases.h"
#include "core/base/text.h"

namespace npud {
namespace {

constexpr size_t kLongestEvidence = 160;
constexpr std::string_view kTraceback = "Traceback (most recent call last):";
constexpr Phrases kCrashMarks{"(core dumped)",           "terminate called ", "Fatal signal ",
                              "Fatal Python error: ",    "Assertion `",       "ERROR: AddressSanitizer",
                              "zsh: segmentation fault", "zsh: killed",       "zsh: abort",
                              "zsh: bus error",          "zsh: illegal ",     "zsh: terminated"};
// How programs report a call that failed, also where the runtime has logged no fault that a rule knows.
constexpr Phrases kFailedCallMarks{" fail! ret=", " init failed", "_init failed"};
constexpr auto kSignalNames = std::to_array<std::string_view>(
    {"Segmentation fault", "Bus error", "Illegal instruction", "Floating point exception", "Aborted",
     "Killed", "Terminated", "Trace/breakpoint trap"});

// As a shell says it: alone, or as "run.sh: line 3: 812 Killed   ./detect". A model's answer can hold the
// words too.
bool names_a_signal(std::string_view line, std::string_view name) {
  const size_t at = line.find(name);
  if (at == std::string_view::npos) return false;
  const std::string_view before = trim(line.substr(0, at));
  const std::string_view rest = line.substr(at + name.size());
  const bool follows_pid = !before.empty() && is_digit(before.back());
  if (!trim(rest).empty()) return (follows_pid || before.empty()) && rest.starts_with("  ");
  // It lands behind whatever half line the program left.
  return before.empty() || follows_pid || name == kSignalNames[0];
}

bool tells_of_a_crash(std::string_view line) {
  return kCrashMarks.any_in(line) || std::ranges::any_of(kSignalNames, [line](std::string_view name) {
           return names_a_signal(line, name);
         });
}

class FirstFault : public LogSink {
 public:
  void report(const Fault& fault) override { message = fault.message; }

  std::optional<std::string> message;
};

}  // namespace

void FailureSigns::read_line(std::string_view line, ProfileSink& sink) {
  // Python goes on after an exception in a destructor.
  const bool is_ignored = std::exchange(after_ignored_exception_, contains(line, "Exception ignored "));
  if (!has_crash_ && (tells_of_a_crash(line) || (!is_ignored && line.ends_with(kTraceback)))) {
    has_crash_ = true;
    sink.doubt("the program crashed: " + printable(trim(line), kLongestEvidence));
  }
  if (has_fault_) return;
  FirstFault fault;
  Grouper(rules_, stream_, fault).read({.text = line, .number = ++stream_.lines});
  if (!fault.message && kFailedCallMarks.any_in(line)) fault.message = line;
  if (!fault.message) return;
  has_fault_ = true;
  sink.doubt(kLoggedAFault + printable(trim(*fault.message), kLongestEvidence));
}

}  // namespace npud
