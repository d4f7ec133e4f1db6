#pragma once

#include <functional>

#include "core/model/device.h"
#include "core/model/event.h"
#include "core/model/process.h"

namespace npud {

enum class LogLevel { kTrace, kDebug, kInfo, kWarning, kError, kCritical };
inline constexpr auto kLogLevelNames =
    std::to_array<std::string_view>({"trace", "debug", "info", "warning", "error", "critical"});

// Without its line end, colour codes, and any CRI, Docker or journal wrapping. Other prefixes may
// remain, so search within it. Logcat's prefixes are cut down to "E TAG: ".
struct LogLine {
  std::string_view text;
  std::string_view file_name;     // Empty for the kernel and the journal.
  int64_t number = 0;             // Rises by one with each line of this log.
  std::optional<double> seconds;  // The kernel's own time stamp.
};

// What a vendor's rules remember of one log between lines. It is stored with the log's position,
// so it survives a restart. Keep it small.
using LogMemory = std::map<std::string, std::string, std::less<>>;

// What one line says of a failure. Lines with one key, close enough together, are one event: later
// ones fill in what is still empty, and make a runtime_error into any more exact kind. Lines
// that are known to be of different processes are never one event.
struct Fault {
  EventKind kind = EventKind::kRuntimeError;
  std::string code;  // Both become labels: take them from a table or check their form.
  std::string code_name;
  std::string message;  // Default: the line.
  int pid = 0;          // Default: the process whose log this is.
  Details details;

  // A device's name, bus id or alias. Default: the only device of that process, or of the vendor.
  std::string device;
  bool device_is_renumbered_in_containers = false;

  std::string key;                     // Empty makes the line a failure of its own.
  bool spans_logs = false;             // The key holds across all logs of one owner, not only in this one.
  bool only_amends = false;            // Without an event to join, the line is ignored.
  std::optional<double> at;            // The log's own clock, in seconds. Default: the time of reading.
  double window_seconds = 5;           // How far from the event's other lines it may be.
  bool joins_only_other_logs = false;  // This log knows it to be new: only another can have started it.

  // Tried when `key` finds nothing, across all logs of one owner. An event keeps its lines' keys of
  // both sorts. This one need not identify the failure, so it joins only an event that has no other
  // device, and nothing yet from this side.
  std::string second_key;
  std::string side;               // Which account of the failure this is, such as "logged" or "raised".
  double second_key_seconds = 5;  // How long after the event's last line it may be read.

  // Obeyed in the kernel log only. It holds until recovered() or for this long.
  std::optional<Health> health;
  double health_seconds = 300;
};

class LogSink {
 public:
  virtual ~LogSink() = default;

  // The component becomes a label: it must be a name, never free text.
  virtual void count_line(std::string_view component, LogLevel level) = 0;
  virtual void report(Fault fault) = 0;
  // Ends the effect on health of this device's faults of that kind. Kernel log only.
  virtual void recovered(const std::string& device, EventKind kind) = 0;
  // Whether one of this vendor's devices has that name, bus id or alias.
  virtual bool knows_device(const std::string& device) const = 0;
};

// Returns whether the line is this vendor's, in which case no other vendor sees it. It is called
// for every line of every log, so it must refuse foreign lines cheaply and surely.
using LineReader = bool (*)(const LogLine& line, LogMemory& memory, LogSink& sink);

struct LogRules {
  LineReader read_line = nullptr;
  LineReader read_kernel_line = nullptr;

  std::vector<std::string> default_folders;  // Absolute.
  std::vector<std::string> home_folders;     // Relative to any user's home.
  // Where this job writes its logs; relative to its working folder unless absolute. The environment
  // has HOME and CollectorSpec::variables. Folders are searched four levels down.
  std::function<std::vector<std::string>(const ProcessInfo& job)> job_folders;
  // A file that only repeats another in its folder. This vendor's rules then ignore it.
  std::function<bool(const std::string& name, const std::vector<std::string>& siblings)> is_second_copy;
  // Whether this job's console repeats its log files. Its lines are then not counted, where those
  // files are followed; its faults are still reported, and need keys that span logs.
  std::function<bool(const ProcessInfo& job)> console_repeats_files;

  // Takes a number, a code or a name as a user types it, and Fault::code.
  std::function<std::optional<Explanation>(std::string_view query)> explain;
};

}  // namespace npud
