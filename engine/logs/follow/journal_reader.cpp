#include "engine/logs/follow/journal_reader.h"

#include <fmt/core.h>
#include <systemd/sd-journal.h>

#include <nlohmann/json.hpp>

#include "engine/logs/log_batch.h"
#include "engine/logs/stored_form.h"

namespace npud {
namespace {

constexpr std::string_view kJournalNotePrefix = "journal ";
constexpr size_t kEntriesPerPortion = 512;
constexpr size_t kMostRememberedUnits = 1024;

std::string cursor_of(sd_journal* journal) {
  char* text = nullptr;
  const std::unique_ptr<char, void (*)(void*)> owned(
      ::sd_journal_get_cursor(journal, &text) < 0 ? nullptr : text, std::free);
  return owned ? owned.get() : "";
}

}  // namespace

JournalReader::JournalReader(History& history, std::string rootfs, double first_start_seconds,
                             ReadTrigger trigger)
    : history_(history),
      rootfs_(std::move(rootfs)),
      cutoff_(static_cast<int64_t>(first_start_seconds * 1e9)),
      trigger_(std::move(trigger)),
      journal_(nullptr, ::sd_journal_close) {
  for (const auto& [note, value] : history.checkpoints.notes()) {
    if (!note.starts_with(kJournalNotePrefix)) continue;
    Unit& unit = units_[note];
    const auto stored = decode_position(value, unit.stream);
    unit.cursor = text_in(stored, "cursor");
    const std::string command = text_in(stored, "command");
    if (const auto owner = count_in(stored, "owner"); owner && flag_in(stored, "wanted")) {
      earlier_.push_back({text_in(stored, "unit"),
                          {.source = command, .owner = static_cast<uint32_t>(*owner), .command = command}});
    }
  }
}

std::string JournalReader::position_of(const Unit& unit) {
  return encode_position({{"cursor", unit.cursor},
                          {"unit", unit.name},
                          {"wanted", unit.wanted},
                          {"owner", unit.stream.origin.owner.value_or(0)},
                          {"command", unit.stream.origin.command}},
                         unit.stream);
}

void JournalReader::set_units(const std::vector<JournalUnit>& units) {
  std::set<std::string> wanted;
  for (const JournalUnit& found : units) {
    const std::string note = fmt::format("{}{} {}", kJournalNotePrefix, *found.origin.owner, found.unit);
    if (!wanted.insert(note).second) continue;
    Unit& unit = units_[note];
    unit.name = found.unit;
    unit.stream.id = note;
    unit.stream.path = "journal:" + found.unit;
    unit.stream.origin = found.origin;
  }
  for (auto entry = units_.begin(); entry != units_.end();) {
    auto& [note, unit] = *entry;
    const bool is_wanted = wanted.contains(note);
    if (std::exchange(unit.wanted, is_wanted) != is_wanted)
      history_.checkpoints.set_note(note, position_of(unit));
    const bool forget = !is_wanted && units_.size() > kMostRememberedUnits;
    if (forget) history_.checkpoints.set_note(note, std::nullopt);
    entry = forget ? units_.erase(entry) : std::next(entry);
  }
  if (wanted.empty() || !readable_) journal_.reset();
  if (!wanted.empty() && !journal_) open();
}

void JournalReader::open() {
  sd_journal* journal = nullptr;
  const int outcome = rootfs_ == "/"
                          ? ::sd_journal_open(&journal, SD_JOURNAL_LOCAL_ONLY)
                          : ::sd_journal_open_directory(&journal, rootfs_.c_str(), SD_JOURNAL_OS_ROOT);
  readable_ = false;
  if (outcome < 0) return;
  journal_.reset(journal);
  ::sd_journal_set_data_threshold(journal, kLineLimitBytes);
  trigger_.watch(::sd_journal_get_fd(journal));
  readable_ = ::sd_journal_next(journal) > 0;
}

// Always with _UID, which journald sets itself, so that nobody's text is taken for another user's.
void JournalReader::seek(const Unit& unit) {
  sd_journal* journal = journal_.get();
  ::sd_journal_flush_matches(journal);
  std::vector matches{"_SYSTEMD_UNIT=" + unit.name, "_SYSTEMD_USER_UNIT=" + unit.name};
  if (unit.name.starts_with(kContainerUnitPrefix))
    matches = {"CONTAINER_ID_FULL=" + unit.name.substr(kContainerUnitPrefix.size())};
  for (const std::string& match : matches) {
    ::sd_journal_add_match(journal, match.c_str(), 0);
    ::sd_journal_add_match(journal, fmt::format("_UID={}", *unit.stream.origin.owner).c_str(), 0);
    ::sd_journal_add_disjunction(journal);
  }
  if (unit.cursor.empty() || ::sd_journal_seek_cursor(journal, unit.cursor.c_str()) < 0) {
    ::sd_journal_seek_realtime_usec(journal, cutoff_.present_ns() / 1000);
  }
}

bool JournalReader::read_portion(Unit& unit) {
  constexpr std::string_view kField = "MESSAGE=";
  sd_journal* journal = journal_.get();
  seek(unit);
  // Read before the history is locked, since a disk can be slow.
  std::vector<std::pair<std::string, uint64_t>> entries;
  std::string cursor = unit.cursor;
  while (entries.size() < kEntriesPerPortion && ::sd_journal_next(journal) > 0) {
    if (!unit.cursor.empty() && ::sd_journal_test_cursor(journal, unit.cursor.c_str()) > 0) continue;
    auto& [text, microseconds] = entries.emplace_back();
    const void* data = nullptr;
    size_t size = 0;
    if (::sd_journal_get_data(journal, "MESSAGE", &data, &size) >= 0) {
      text = std::string_view(static_cast<const char*>(data), size).substr(kField.size(), kLineLimitBytes);
    }
    ::sd_journal_get_realtime_usec(journal, &microseconds);
    cursor = cursor_of(journal);
  }
  if (entries.empty()) return false;

  LogBatch batch(history_, unit.stream);
  for (const auto& [text, microseconds] : entries) {
    batch.set_written_at(static_cast<double>(microseconds) / 1e6);
    batch.add_line(text, 0);
  }
  unit.cursor = cursor;
  batch.set_position(position_of(unit));
  return entries.size() == kEntriesPerPortion;
}

bool JournalReader::read_round() {
  if (!journal_) return false;
  ::sd_journal_process(journal_.get());
  bool more = false;
  for (auto& entry : units_) more |= entry.second.wanted && read_portion(entry.second);
  return more;
}

}  // namespace npud
