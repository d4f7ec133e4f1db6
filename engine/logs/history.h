#pragma once

#include <functional>
#include <mutex>
#include <span>

#include "analysis/logs/device_index.h"
#include "analysis/logs/event_log.h"
#include "analysis/logs/log_counters.h"
#include "core/model/artifact.h"
#include "core/model/collector_spec.h"
#include "engine/logs/profile_store.h"

namespace npud {

// What must outlast the process. An empty value is a deletion.
struct HistoryChanges {
  std::map<int64_t, std::optional<EventRecord>> events;
  std::map<std::string, std::optional<std::string>> notes;  // Logs' positions, and the like.

  bool empty() const { return events.empty() && notes.empty(); }
};

// A kernel fault's effect on a device.
struct HealthHold {
  std::string device;
  EventKind kind = EventKind::kHang;
  Health health;
  TimePoint until;
};

// What polls say of the devices at one moment.
struct PollFindings {
  std::vector<Event> conditions;  // Each lasts for as long as further findings have it too.
  std::vector<Event> incidents;
  std::function<bool(const Event&)> cannot_tell;  // Whether a condition that is not listed may still last.
  std::map<std::string, std::string> notes;       // To be stored in one step with the events.
};

// An event without log text, paths or process.
struct EventOutline {
  std::string vendor;
  EventKind kind = EventKind::kRuntimeError;
  std::string device;
  std::string code;
  std::string code_name;
  int64_t count = 1;
  double timestamp_seconds = 0;
  double last_timestamp_seconds = 0;
  std::optional<double> end_timestamp_seconds;
  bool ongoing = false;
};

struct LogTotals {
  std::vector<LabelledCount> lines;
  std::vector<LabelledCount> codes;
  std::map<std::array<std::string, 3>, uint64_t> events;  // By vendor, kind and device.
  std::map<std::string, uint64_t> dropped;
  std::vector<HealthHold> holds;
  ProfileStore::SeriesMap profiles;
};

// What the logs and the polls have said, shared between their readers. A log's position changes in one step
// with the events that its lines gave, so changes taken at any moment are consistent.
class History {
 public:
  // A vague fault is counted only after this much quiet, as its next lines may tell its kind.
  static constexpr Duration kSettleTime = std::chrono::milliseconds(100);

  explicit History(const Registry& registry, double repeat_seconds = EventLog::kRepeatSeconds);

  // Lines of one log, under one hold of the lock.
  class Batch : private LogSink {
   public:
    Batch(History& history, LogStream& stream);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch() override;

    // For the lines that follow, as Unix time. The default is now.
    void set_written_at(double seconds) { age_seconds_ = std::max(unix_now_ - seconds, 0.0); }
    void add_line(std::string_view raw, int64_t offset);
    void add_kernel_line(std::string_view text, int64_t sequence, double seconds);
    // The note is named after the stream unless another name is given.
    void set_position(std::string position, const std::string& note = "");

   private:
    // Returns whether a vendor took the line.
    bool dispatch(LineReader LogRules::* reader);
    EventRecord record_of(Fault& fault) const;
    void count_line(std::string_view component, LogLevel level) override;
    void report(Fault fault) override;
    void recovered(const std::string& device, EventKind kind) override;
    bool knows_device(const std::string& device) const override;

    History& history_;
    std::lock_guard<std::mutex> lock_;
    LogStream& stream_;
    std::vector<LogMemory*> memories_;
    const std::string* vendor_ = nullptr;
    LogLine line_;
    int64_t offset_ = 0;
    double age_seconds_ = 0;
    bool feeds_profiles_ = false;
    TimePoint now_ = Clock::now();
    double unix_now_ = unix_seconds_now();
  };

  // Asked when a fault needs its device, with the lock held.
  void set_device_source(std::function<DeviceIndex()> source);
  // Called, with the lock held, when an event is added or gains details.
  void on_event(std::function<void()> listener);

  void add_event(Event event);
  void add_findings(const PollFindings& findings);
  void set_related_files(int64_t id, const RelatedFiles& related);
  void count_dropped(const std::string& reason);
  // Counts the events that were waiting for further lines.
  void settle_all();
  // Ends the runs of logs that have fallen quiet, or with `finish` of all.
  void pause_profiles(bool finish);
  std::vector<KeptProfile> profiles(const std::function<bool(const KeptProfile&)>& filter,
                                    size_t limit) const;

  std::map<std::string, std::string> notes() const;
  void set_note(const std::string& name, std::optional<std::string> value);
  void restore(HistoryChanges stored, const std::string& boot_id);
  // Called, with the lock held, at the first change since the last were taken.
  void on_change(std::function<void()> listener);
  bool has_changes() const;
  // Positions alone are only worth a write now and then.
  bool has_urgent_changes() const;
  HistoryChanges take_changes();
  // After a write has failed.
  void return_changes(const HistoryChanges& changes);
  void mark_all_changed();

  LogTotals totals();
  int64_t last_event_id() const;
  // The newest `limit` that pass the filter, oldest first.
  std::vector<Event> events(const std::function<bool(const Event&)>& filter, size_t limit);
  // The same, for one who takes them a few at a time with events_with(). Some may be gone by then.
  std::vector<int64_t> event_ids(const std::function<bool(const Event&)>& filter, size_t limit) const;
  std::vector<Event> events_with(std::span<const int64_t> ids);
  // Newest first.
  std::vector<EventOutline> outlines(size_t limit) const;

 private:
  enum class Pending { kNothing, kPositions, kUrgent };

  const DeviceIndex& device_index();
  int64_t insert(EventRecord record);
  void drop_surplus();
  void amend(EventRecord& record, EventRecord line);
  void count(EventRecord& record);
  void count_code(const Event& event);
  void settle(TimePoint now);
  void set_holds(std::vector<HealthHold> holds);
  void put_note(const std::string& name, std::optional<std::string> value);
  void note_change(Pending pending);

  void add_polled(Event event, const std::string& spell);
  void update_reason(EventRecord& record, const std::string& message);
  void take_over_polled(EventRecord& logged);
  void join_accounts(const EventRecord& polled, EventRecord& logged);
  bool is_same_fault(const EventRecord& polled, const EventRecord& logged) const;
  bool is_of_this_boot(const EventRecord& record) const;

  std::vector<const CollectorSpec*> vendors_;
  mutable std::mutex mutex_;
  std::function<DeviceIndex()> device_source_;
  std::function<void()> event_listener_;
  DeviceIndex index_;
  TimePoint index_expiry_;

  EventLog log_;
  std::map<int64_t, TimePoint> settling_;
  std::map<std::string, int64_t> spells_;  // The conditions that last, and the record of each.
  LogCounters counters_;
  LogTotals totals_;
  ProfileStore profiles_;
  std::string boot_id_;

  std::map<std::string, std::string> notes_;
  std::set<std::string> changed_notes_;
  Pending pending_ = Pending::kNothing;
  std::function<void()> change_listener_;
};

}  // namespace npud
