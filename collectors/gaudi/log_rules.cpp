#include "collectors/gaudi/log_rules.h"

#include <algorithm>

#include "collectors/gaudi/device_failure.h"
#include "collectors/gaudi/error_codes.h"
#include "collectors/gaudi/failures.h"
#include "collectors/gaudi/kernel_rules.h"
#include "core/base/text.h"

namespace npud::gaudi {
namespace {

// These repeat the dump's begin tag, old calls and old kernel lines.
bool is_dump_appendix(std::string_view name) {
  return name.starts_with("dfa_") && name != "dfa_log.txt" && !name.starts_with("dfa_log.");
}

bool read_headerless_line(const LogLine& line, LogMemory& memory, LogSink& sink) {
  // Every phrase has "Synapse", "syn" or "FATAL". Searching from a rare letter is what keeps this fast.
  if (!contains(line.text, "yn") && !contains(line.text, "FATAL ERROR :: ")) return false;
  if (is_dump_appendix(line.file_name)) return false;
  if (read_kill_notice(line, memory, sink)) return true;
  return !line.file_name.starts_with("dfa_log.") && read_exception(line, memory, sink);
}

bool read_line(const LogLine& line, LogMemory& memory, LogSink& sink) {
  LogHeader header;
  if (!find_header(line.text, header)) return read_headerless_line(line, memory, sink);
  const bool in_dump = line.file_name.starts_with("dfa_");
  if (in_dump && is_dump_appendix(line.file_name)) return true;
  sink.count_line(header.component, header.level);
  if (in_dump || header.component == "SYN_DEV_FAIL") {
    read_dump_line(line, header, memory, sink);
  } else if (header.level >= LogLevel::kError && !read_kill_notice(line, memory, sink)) {
    read_logged_error(line, header, memory, sink);
  }
  return true;
}

std::string variable_of(const ProcessInfo& job, const std::string& name) {
  const auto entry = job.environment.find(name);
  return entry == job.environment.end() ? "" : entry->second;
}

std::vector<std::string> job_folders(const ProcessInfo& job) {
  std::string folder = variable_of(job, "HABANA_LOGS");
  if (folder.empty()) {
    const std::string home = variable_of(job, "HOME");
    if (home.empty()) return {};
    folder = home + "/.habana_logs";
  }
  std::string rank = variable_of(job, "ID");
  if (rank.empty()) rank = variable_of(job, "OMPI_COMM_WORLD_RANK");
  // The rank's own folder, so that its events get the right process.
  for (const std::string& step : {variable_of(job, "HLS_ID"), rank}) {
    if (step.empty()) continue;
    if (!std::ranges::all_of(step, is_digit)) break;
    folder += folder.ends_with('/') ? step : "/" + step;
  }
  return {folder};
}

bool is_second_copy(const std::string& name, const std::vector<std::string>& siblings) {
  return is_dump_appendix(name) ||
         (name == "graph_compiler.log" && std::ranges::count(siblings, "synapse_log.txt") > 0);
}

}  // namespace

bool console_repeats_files(const ProcessInfo& job) {
  const std::string value = lower_case(variable_of(job, "ENABLE_CONSOLE"));
  return value == "1" || value == "true";
}

LogRules log_rules() {
  return {.read_line = read_line,
          .read_kernel_line = read_kernel_line,
          .default_folders = {"/var/log/habana_logs"},
          .home_folders = {".habana_logs"},
          .job_folders = job_folders,
          .is_second_copy = is_second_copy,
          .console_repeats_files = console_repeats_files,
          .explain = explain};
}

}  // namespace npud::gaudi
