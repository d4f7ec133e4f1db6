#include "daemon/store/state_writer.h"

#include <spdlog/spdlog.h>

#include <atomic>

#include "daemon/store/database.h"

namespace npud {
namespace {

constexpr Duration kWriteInterval = std::chrono::seconds(3);
// After a crash, lines since then are read again; none of them was an event.
constexpr Duration kPositionInterval = std::chrono::seconds(30);
constexpr Duration kWriteTimeout = std::chrono::seconds(30);
constexpr Duration kFlushPatience = std::chrono::seconds(3);

}  // namespace

struct StateWriter::Shared {
  Shared(const std::string& folder, std::shared_ptr<History> kept)
      : database(folder), history(std::move(kept)) {}

  Database database;
  const std::shared_ptr<History> history;
  TimePoint last_write;
  std::string reported_set_aside;
  std::atomic<bool> flush_wanted = false;

  mutable std::mutex mutex;
  CollectorStatus status{.name = "state", .active = true};

  std::mutex worker_mutex;
  Worker* worker = nullptr;  // From start() until the keeper goes, which a hung write outlives.

  void set_worker(Worker* own) {
    const std::lock_guard lock(worker_mutex);
    worker = own;
  }

  void set_interval(std::optional<Duration> interval) {
    const std::lock_guard lock(worker_mutex);
    if (worker != nullptr) worker->schedule(interval, kWriteTimeout);
  }

  // With nothing left to do, the worker sleeps until the history changes.
  void run() {
    write();
    set_interval(std::nullopt);
    if (history->checkpoints.has_changes() || database.problem()) set_interval(kWriteInterval);
  }

  void write() {
    const TimePoint start = Clock::now();
    const bool is_due =
        flush_wanted.exchange(false) || database.problem() || start - last_write >= kPositionInterval;
    if (!is_due && !history->checkpoints.has_urgent_changes()) return;
    const HistoryChanges changes = history->take_changes();
    if (changes.empty() && !database.problem()) return;
    last_write = start;
    const Database::Written written = database.write(changes);
    if (written == Database::Written::kNo) history->return_changes(changes);
    if (written == Database::Written::kStartedAnew) history->mark_all_changed();
    report(Clock::now() - start);
  }

  void report(Duration took) {
    const std::lock_guard lock(mutex);
    status.record(database.problem(), took);
    if (std::exchange(reported_set_aside, database.set_aside_as()) == database.set_aside_as()) return;
    status.note = "the state database was damaged, and was set aside as " + database.set_aside_as();
    spdlog::warn("{}", status.note);
  }
};

StateWriter::StateWriter(const std::string& folder, std::shared_ptr<History> history)
    : shared_(std::make_shared<Shared>(folder, std::move(history))),
      worker_("state", [shared = shared_](Deadline&) { shared->run(); }) {}

StateWriter::~StateWriter() {
  shared_->history->checkpoints.on_change({});
  shared_->set_worker(nullptr);
}

HistoryChanges StateWriter::load() {
  const TimePoint start = Clock::now();
  HistoryChanges stored = shared_->database.load();
  shared_->report(Clock::now() - start);
  return stored;
}

void StateWriter::start() {
  shared_->set_worker(&worker_);
  shared_->history->checkpoints.on_change([&shared = *shared_] { shared.set_interval(kWriteInterval); });
  shared_->set_interval(kWriteInterval);
}

void StateWriter::flush_soon() {
  shared_->flush_wanted = true;
  worker_.request();
}

void StateWriter::flush() {
  flush_soon();
  const TimePoint give_up = Clock::now() + kFlushPatience;
  while (is_flushing() && Clock::now() < give_up) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

CollectorStatus StateWriter::status() const {
  const bool blocked = worker_.overrun().has_value();
  const std::lock_guard lock(shared_->mutex);
  if (blocked && !shared_->status.stuck)
    shared_->status.record(Error{ErrorKind::kTimeout, "the disk does not answer"}, {});
  return shared_->status;
}

}  // namespace npud
