#include "collectors/ascend/log_rules.h"

#include "collectors/ascend/error_codes.h"
#include "collectors/ascend/fault_tracker.h"
#include "collectors/ascend/recent_failures.h"
#include "core/base/text.h"

namespace npud::ascend {
namespace {

int pid_in(std::string_view text) {
  const int64_t pid = leading_integer(text).value_or(0);
  return pid > 0 && pid <= INT32_MAX ? static_cast<int>(pid) : 0;
}

void read_stamped_line(const LogLine& line, const StampedLine& stamped, LogMemory& memory, LogSink& sink) {
  sink.count_line(stamped.module, stamped.level);
  Clue clue;
  if (stamped.level == LogLevel::kError) {
    clue = find_clue(stamped.text, true);
    if (clue.type == Clue::Type::kNone && !awaits_message(memory)) return;
  } else if (const auto function = value_after(stamped.text, "[AIC_INFO] dev_func:"); !function.empty()) {
    clue = {.type = Clue::Type::kDetail, .details = {{"function", std::string(function)}}};
  } else {
    return;
  }
  int pid = pid_in(stamped.pid);
  // Lines from the device have its own pids; the file is named after the host's.
  if (const int host_pid = line.file_name.starts_with("device-") ? pid_in(line.file_name.substr(7)) : 0;
      pid != 0 && host_pid >= 64) {
    pid = host_pid;
  }
  track_fault(std::move(clue), {stamped.text, line.number, pid, stamped.seconds()}, memory, sink);
}

bool read_cann_line(const LogLine& line, LogMemory& memory, LogSink& sink) {
  if (const auto stamped = parse_stamped_line(line.text)) {
    read_stamped_line(line, *stamped, memory, sink);
    return true;
  }
  Clue clue = find_clue(line.text, false);
  if (clue.type == Clue::Type::kNone && !(awaits_message(memory) && contains(line.text, "[FUNC:")))
    return false;
  const int pid = pid_in(value_after(line.text, "[PID:", "]"));
  track_fault(std::move(clue), {line.text, line.number, pid, std::nullopt}, memory, sink);
  return true;
}

std::vector<std::string> log_folders_of(const ProcessInfo& job) {
  if (const auto path = variable_of(job, "ASCEND_PROCESS_LOG_PATH"); !path.empty()) return {path};
  if (const auto path = variable_of(job, "ASCEND_WORK_PATH"); !path.empty()) return {path + "/log"};
  if (const auto home = variable_of(job, "HOME"); !home.empty()) return {home + "/ascend/log"};
  return {};
}

}  // namespace

std::string variable_of(const ProcessInfo& job, const std::string& name) {
  const auto found = job.environment.find(name);
  return found == job.environment.end() ? "" : found->second;
}

LogRules log_rules() {
  return {.read_line = read_cann_line,
          .default_folders = {"/var/log/npu/slog"},
          .home_folders = {"ascend/log"},
          .job_folders = log_folders_of,
          .explain = explain_code};
}

}  // namespace npud::ascend
