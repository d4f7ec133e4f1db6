// "@@ kernel" has records of /dev/kmsg. "@@ file NAME", or no heading, is added to that log.
#include "engine/logs/stored_form.h"
#include "tests/fuzz/checks.h"
#include "tests/fuzz/memory_log.h"
#include "tests/fuzz/sections.h"
#include "tests/fuzz/target.h"

namespace npud::fuzz {
namespace {

constexpr size_t kMostLogs = 16;

// Each file's text arrives in two pieces, cut at `cut` modulo its length.
std::unique_ptr<History> read_logs(const std::vector<Section>& sections, size_t cut) {
  auto history = make_history();
  LogStream kernel{"kernel", "/dev/kmsg", {"kernel"}};
  std::map<std::string, MemoryLog> logs;
  for (const Section& section : sections) {
    if (section.kind == "kernel") {
      read_kernel_records(*history, kernel, section.body);
    } else if (logs.size() < kMostLogs) {
      MemoryLog& log = logs.try_emplace(section.name, *history, section.name, logs.size()).first->second;
      const size_t first = cut % (section.body.size() + 1);
      if (first > 0) log.append(section.body.substr(0, first));
      log.append(section.body.substr(first));
    }
  }
  return history;
}

bool run_logs(std::string_view input) {
  const auto sections = sections_of(input);
  const auto history = read_logs(sections, 0);
  const Snapshot snapshot{.logs = final_totals(*history)};
  check_metrics(snapshot);
  check_events(history->events.find([](const Event&) { return true; }, 4));
  // One that could not be read back would have the whole database set aside.
  for (const auto& [id, record] : history->take_changes().events) {
    if (!record) continue;
    const std::string stored = encode_event(*record);
    require(decode_event(stored).has_value(), "a stored event can be read", stored);
  }

  const std::string whole = counts_text(snapshot.logs);
  const std::string cut =
      counts_text(final_totals(*read_logs(sections, std::hash<std::string_view>()(input))));
  require(cut == whole, "splitting a log changes no count", whole + " became " + cut);
  return true;
}

}  // namespace

Target logs_target() {
  return {"logs", run_logs, [] { return Target{"profiles"}.seeds(); }};
}

}  // namespace npud::fuzz
