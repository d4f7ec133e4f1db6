// The state database's rows: "@@ event", and "@@ note NAME". "@@ file NAME" and "@@ kernel" have
// lines that are read after the restart, on top of what was restored.
#include <nlohmann/json.hpp>

#include "engine/engine.h"
#include "engine/logs/follow/journal_reader.h"
#include "engine/logs/follow/kernel_reader.h"
#include "engine/logs/stored_form.h"
#include "tests/fuzz/checks.h"
#include "tests/fuzz/memory_log.h"
#include "tests/fuzz/sections.h"
#include "tests/fuzz/target.h"
#include "tests/support/files.h"

namespace npud::fuzz {
namespace {

constexpr const char* kBootId = "boot";

// The engine reads this note itself. It gets no other, since they can name paths.
void restore_headcount(const std::string& note) {
  static const Registry no_collectors;
  const testing::TempFolder root;
  testing::write_file(root / "proc/sys/kernel/random/boot_id", kBootId);
  Engine engine(no_collectors, {.logs = {.discover = false}}, root.path());
  engine.start({.notes = {{"headcount", note}}});
  check_metrics(engine.snapshot());
}

void resume_file(History& history, const std::string& note, const std::string& position,
                 std::string_view lines) {
  auto restored = LogFile::restore(note, position);
  if (!restored) return;
  // A file whose birth is the stored one, or the position would be dropped unread.
  const MemoryFile file(lines);
  LogFile fresh(restored->first);
  fresh.open(file.another_descriptor(), 0, true);
  auto stored = decode_object(position);
  stored["born_ns"] = decode_object(fresh.position()).at("born_ns");
  restored = LogFile::restore(note, stored.dump());
  LogFile& log = restored.value().second;
  log.open(file.another_descriptor(), 0, true);
  std::string buffer;
  log.read_portion(history, buffer);
  log.read_unfinished_line(history, buffer);
}

void resume_kernel(History& history, const std::string& position, std::string_view records) {
  LogStream stream{"kernel", "/dev/kmsg", {"kernel"}};
  decode_position(position, stream);
  read_kernel_records(history, stream, records);
}

bool run_state(std::string_view input) {
  HistoryChanges stored;
  std::map<std::string, std::string> lines;
  for (const Section& section : sections_of(input)) {
    const std::string body(section.body);
    if (section.kind == "note") {
      stored.notes[section.name] = body;
    } else if (section.kind != "event") {
      lines[section.kind] += body;
    } else if (const auto record = decode_event(body)) {
      stored.events[record->event.id] = record;
    }
  }
  const auto history = make_history();
  history->restore(stored, kBootId);
  // Each reads its notes as it is made, and opens nothing yet.
  const KernelReader kernel(*history, "/nonexistent", {kBootId}, {});
  const JournalReader journal(*history, "/nonexistent", 0, {});
  for (const auto& [name, value] : stored.notes) {
    if (name == "headcount") restore_headcount(*value);
    if (name == "kernel") resume_kernel(*history, *value, lines["kernel"]);
    if (name.starts_with(LogFile::kNotePrefix)) resume_file(*history, name, *value, lines["file"]);
  }
  check_metrics({.logs = final_totals(*history)});
  check_events(history->events.find([](const Event&) { return true; }, 4));
  return !stored.empty();
}

// What is stored halfway through each sample log, and the lines that come next.
Inputs states_of_logs() {
  Inputs seeds;
  for (const auto& [name, input] : Target{"logs"}.seeds()) {
    const Section log = sections_of(input).at(0);
    const auto history = make_history();
    history->restore({}, kBootId);
    LogStream stream{"kernel", "/dev/kmsg", {"kernel"}};
    const std::string_view half = log.body.substr(0, log.body.find('\n', log.body.size() / 2) + 1);
    if (log.kind == "kernel") {
      read_kernel_records(*history, stream, half);
      history->checkpoints.set_note("kernel",
                                    encode_position({{"boot_id", kBootId}, {"sequence", 1}}, stream));
    } else {
      MemoryLog(*history, log.name, 1).append(half);
    }
    const HistoryChanges stored = history->take_changes();
    std::string& seed = seeds[name];
    for (const auto& [note, value] : stored.notes) seed += section_text("note " + note, *value + "\n");
    if (!stored.events.empty())
      seeds[name + "-event"] = section_text("event", encode_event(*stored.events.rbegin()->second));
    // The reader goes on only if the file still has what it has read.
    seed += section_text(log.kind, log.kind == "kernel" ? log.body.substr(half.size()) : log.body);
  }
  return seeds;
}

}  // namespace

Target state_target() {
  return {"state", run_state, states_of_logs};
}

}  // namespace npud::fuzz
