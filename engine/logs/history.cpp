#include "engine/logs/history.h"

#include <algorithm>

#include "engine/logs/stored_form.h"

namespace npud {
namespace {

constexpr const char* kHoldsNote = "health";
constexpr Duration kDeviceIndexLifetime = std::chrono::milliseconds(20);

void fill_in(Event& event, Event& news) {
  if (event.kind == EventKind::kRuntimeError && news.kind != event.kind) {
    event.kind = news.kind;
    event.message = news.message;
  }
  if (event.code.empty() && !news.code.empty()) {
    event.code = news.code;
    event.code_name = news.code_name;
  }
  if (event.device.empty()) event.device = news.device;
  if (event.pid == 0) event.pid = news.pid;
  if (event.command.empty() && event.pid == news.pid) event.command = news.command;
  if (event.details.size() < 32) event.details.merge(news.details);
}

}  // namespace

History::History(const Registry& registry, double repeat_seconds)
    : log_(repeat_seconds), profiles_(registry, totals_.dropped) {
  for (const CollectorSpec& spec : registry) {
    if (spec.logs.read_line != nullptr || spec.logs.read_kernel_line != nullptr) vendors_.push_back(&spec);
  }
}

void History::set_device_source(std::function<DeviceIndex()> source) {
  const std::lock_guard lock(mutex_);
  device_source_ = std::move(source);
}

void History::on_event(std::function<void()> listener) {
  const std::lock_guard lock(mutex_);
  event_listener_ = std::move(listener);
}

const DeviceIndex& History::device_index() {
  if (device_source_ && Clock::now() > index_expiry_) {
    index_ = device_source_();
    index_expiry_ = Clock::now() + kDeviceIndexLifetime;
  }
  return index_;
}

int64_t History::insert(EventRecord record) {
  EventRecord& added = log_.add(std::move(record));
  const int64_t id = added.event.id;
  if (!added.event.owner && !added.event.is_polled()) take_over_polled(added);
  if (added.event.kind == EventKind::kRuntimeError && !added.keys.empty()) {
    settling_[added.event.id] = Clock::now() + kSettleTime;
  } else if (!added.counted) {
    count(added);
  }
  drop_surplus();
  note_change(Pending::kUrgent);
  if (event_listener_) event_listener_();
  return id;
}

void History::drop_surplus() {
  while (auto surplus = log_.take_surplus()) {
    if (!surplus->counted) count(*surplus);
    if (!surplus->is_repeat()) ++totals_.dropped["events"];
  }
}

void History::amend(EventRecord& record, EventRecord line) {
  Event& event = record.event;
  log_.add_keys(record, line);
  record.sides.merge(line.sides);
  record.last_read_seconds = line.last_read_seconds;
  if (record.writer.stated_pid == 0) record.writer.stated_pid = line.writer.stated_pid;
  if (record.writer.origin_pid == 0) record.writer.origin_pid = line.writer.origin_pid;
  record.writer.in_container |= line.writer.in_container;

  const bool gains_code = event.code.empty() && !line.event.code.empty();
  const size_t known_details = event.details.size();
  log_.amend(record, [&] { fill_in(event, line.event); });
  if (gains_code && record.counted) count_code(event);
  if (!record.counted && event.kind != EventKind::kRuntimeError) count(record);
  note_change(Pending::kUrgent);
  if (event_listener_ && event.details.size() != known_details) event_listener_();
  drop_surplus();
}

void History::count(EventRecord& record) {
  const Event& event = record.event;
  record.counted = true;
  settling_.erase(event.id);
  ++totals_.events[{event.vendor, std::string(name_of(event.kind)), event.device}];
  if (!event.code.empty()) count_code(event);
}

void History::count_code(const Event& event) {
  if (!counters_.count_code(event.vendor, event.code, event.code_name, Clock::now()))
    ++totals_.dropped["log_series"];
}

void History::settle(TimePoint now) {
  while (!settling_.empty() && settling_.begin()->second <= now) count(*log_.find(settling_.begin()->first));
}

void History::settle_all() {
  const std::lock_guard lock(mutex_);
  settle(TimePoint::max());
}

void History::pause_profiles(bool finish) {
  const std::lock_guard lock(mutex_);
  profiles_.pause(Clock::now(), finish);
}

std::vector<KeptProfile> History::profiles(const std::function<bool(const KeptProfile&)>& filter,
                                           size_t limit) const {
  const std::lock_guard lock(mutex_);
  return profiles_.profiles(filter, limit);
}

void History::set_holds(std::vector<HealthHold> holds) {
  std::erase_if(holds, [](const HealthHold& hold) { return hold.until <= Clock::now(); });
  totals_.holds = std::move(holds);
  notes_[kHoldsNote] = encode_holds(totals_.holds, boot_id_);
  changed_notes_.insert(kHoldsNote);
  note_change(Pending::kUrgent);
}

void History::add_event(Event event) {
  const std::lock_guard lock(mutex_);
  insert({std::move(event)});
}

void History::set_related_files(int64_t id, const RelatedFiles& related) {
  const std::lock_guard lock(mutex_);
  EventRecord* record = log_.find(id);
  if (record == nullptr || (record->event.files == related.files && record->event.files_note == related.note))
    return;
  record->event.files = related.files;
  record->event.files_note = related.note;
  log_.mark_changed(id);
  note_change(Pending::kUrgent);
}

void History::count_dropped(const std::string& reason) {
  const std::lock_guard lock(mutex_);
  ++totals_.dropped[reason];
}

std::map<std::string, std::string> History::notes() const {
  const std::lock_guard lock(mutex_);
  return notes_;
}

void History::set_note(const std::string& name, std::optional<std::string> value) {
  const std::lock_guard lock(mutex_);
  put_note(name, std::move(value));
}

void History::put_note(const std::string& name, std::optional<std::string> value) {
  const auto known = notes_.find(name);
  if (known == notes_.end() ? !value : value == known->second) return;
  if (value) {
    notes_[name] = std::move(*value);
  } else {
    notes_.erase(known);
  }
  changed_notes_.insert(name);
  note_change(Pending::kUrgent);
}

void History::restore(HistoryChanges stored, const std::string& boot_id) {
  const std::lock_guard lock(mutex_);
  boot_id_ = boot_id;
  for (auto& [id, record] : stored.events) {
    record->counted = true;  // Counters start anew with each process.
    log_.restore(std::move(*record));
  }
  for (const auto& entry : stored.events) {
    EventRecord* record = log_.find(entry.first);
    if (record == nullptr || record->spell.empty()) continue;
    if (is_of_this_boot(*record)) {
      spells_[record->spell] = entry.first;
    } else {
      log_.end(*record, std::nullopt);  // The reboot ended it, at a time that nobody saw.
      note_change(Pending::kUrgent);
    }
  }
  for (auto& [name, value] : stored.notes) notes_[name] = std::move(*value);
  if (notes_.contains(kHoldsNote)) totals_.holds = decode_holds(notes_[kHoldsNote], boot_id);
}

void History::on_change(std::function<void()> listener) {
  const std::lock_guard lock(mutex_);
  change_listener_ = std::move(listener);
}

void History::note_change(Pending pending) {
  if (pending_ == Pending::kNothing && change_listener_) change_listener_();
  pending_ = std::max(pending_, pending);
}

bool History::has_changes() const {
  const std::lock_guard lock(mutex_);
  return pending_ != Pending::kNothing;
}

bool History::has_urgent_changes() const {
  const std::lock_guard lock(mutex_);
  return pending_ == Pending::kUrgent;
}

HistoryChanges History::take_changes() {
  const std::lock_guard lock(mutex_);
  HistoryChanges changes;
  for (const int64_t id : log_.take_changed()) {
    const EventRecord* record = log_.find(id);
    changes.events[id] = record == nullptr ? std::nullopt : std::optional(*record);
  }
  for (const std::string& name : std::exchange(changed_notes_, {})) {
    changes.notes[name] = notes_.contains(name) ? std::optional(notes_[name]) : std::nullopt;
  }
  pending_ = Pending::kNothing;
  return changes;
}

void History::return_changes(const HistoryChanges& changes) {
  const std::lock_guard lock(mutex_);
  for (const auto& entry : changes.events) log_.mark_changed(entry.first);
  for (const auto& entry : changes.notes) changed_notes_.insert(entry.first);
  note_change(Pending::kPositions);
}

void History::mark_all_changed() {
  const std::lock_guard lock(mutex_);
  log_.mark_all_changed();
  for (const auto& entry : notes_) changed_notes_.insert(entry.first);
  note_change(Pending::kUrgent);
}

int64_t History::last_event_id() const {
  const std::lock_guard lock(mutex_);
  return log_.latest_id();
}

LogTotals History::totals() {
  const std::lock_guard lock(mutex_);
  const TimePoint now = Clock::now();
  settle(now);
  counters_.expire(now);
  LogTotals totals = totals_;
  std::erase_if(totals.holds, [&](const HealthHold& hold) { return hold.until <= now; });
  totals.lines = counters_.lines();
  totals.codes = counters_.codes();
  totals.profiles = profiles_.series(now);
  return totals;
}

std::vector<Event> History::events(const std::function<bool(const Event&)>& filter, size_t limit) {
  const std::lock_guard lock(mutex_);
  std::vector<Event> found;
  log_.visit_newest_first([&](const Event& event) {
    if (found.size() < limit && filter(event)) found.push_back(event);
    return found.size() < limit;
  });
  std::ranges::reverse(found);
  return found;
}

std::vector<int64_t> History::event_ids(const std::function<bool(const Event&)>& filter, size_t limit) const {
  const std::lock_guard lock(mutex_);
  std::vector<int64_t> ids;
  log_.visit_newest_first([&](const Event& event) {
    if (ids.size() < limit && filter(event)) ids.push_back(event.id);
    return ids.size() < limit;
  });
  return {ids.rbegin(), ids.rend()};
}

std::vector<Event> History::events_with(std::span<const int64_t> ids) {
  const std::lock_guard lock(mutex_);
  std::vector<Event> found;
  for (const int64_t id : ids) {
    const EventRecord* record = log_.find(id);
    if (record != nullptr && !record->is_repeat()) found.push_back(record->event);
  }
  return found;
}

std::vector<EventOutline> History::outlines(size_t limit) const {
  const std::lock_guard lock(mutex_);
  std::vector<EventOutline> found;
  log_.visit_newest_first([&](const Event& event) {
    if (found.size() == limit) return false;
    found.push_back({event.vendor, event.kind, event.device, event.code, event.code_name, event.count,
                     event.timestamp_seconds, event.last_seconds(), event.end_timestamp_seconds,
                     event.ongoing});
    return true;
  });
  return found;
}

}  // namespace npud
