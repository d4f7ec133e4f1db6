#include "core/base/worker.h"

#include <pthread.h>

#include <condition_variable>
#include <csignal>
#include <vector>

namespace npud {
namespace {

// How long shutdown waits for a job that even a signal does not interrupt.
constexpr Duration kStopPatience = std::chrono::milliseconds(400);

}  // namespace

struct Worker::State {
  Deadline deadline;

  mutable std::mutex mutex;
  std::condition_variable changed;
  std::optional<Duration> interval;
  Duration timeout{};
  std::optional<TimePoint> last_due;
  std::vector<std::function<void()>> waiters;
  bool requested = false;
  bool serving_request = false;
  std::optional<TimePoint> stopped_at;
  bool exited = false;

  // False when the worker is to stop.
  bool wait_for_turn(std::unique_lock<std::mutex>& lock) {
    while (!stopped_at) {
      const TimePoint now = Clock::now();
      if (requested || (interval && !last_due)) {
        last_due = now;
        return true;
      }
      if (!interval) {
        changed.wait(lock);
      } else if (const TimePoint due = *last_due + *interval; now < due) {
        changed.wait_until(lock, due);
      } else {
        last_due = now - due < *interval ? due : now;  // Keeps the beat, but never runs to catch up.
        return true;
      }
    }
    return false;
  }

  void run(const Job& job) {
    std::unique_lock lock(mutex);
    while (wait_for_turn(lock)) {
      serving_request = std::exchange(requested, false);
      const auto served = std::exchange(waiters, {});
      deadline.start(timeout);
      lock.unlock();
      job(deadline);
      deadline.finish();
      lock.lock();
      serving_request = false;
      if (stopped_at) break;
      for (const auto& done : served) done();
    }
    exited = true;
    changed.notify_all();
  }
};

Worker::Worker(const std::string& name, Job job) : state_(std::make_shared<State>()) {
  // The thread inherits a full mask, so that the program's signals go to the event loop.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  ::pthread_sigmask(SIG_BLOCK, &all, &previous);
  thread_ = std::thread([state = state_, job = std::move(job), name] {
    ::pthread_setname_np(::pthread_self(), name.substr(0, 15).c_str());
    state->run(job);
  });
  ::pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

Worker::~Worker() {
  stop();
  std::unique_lock lock(state_->mutex);
  const bool exited =
      state_->changed.wait_until(lock, *state_->stopped_at + kStopPatience, [&] { return state_->exited; });
  lock.unlock();
  if (exited) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

void Worker::schedule(std::optional<Duration> interval, Duration timeout) {
  const std::lock_guard lock(state_->mutex);
  state_->interval = interval;
  state_->timeout = timeout;
  state_->deadline.shorten(timeout);
  state_->changed.notify_all();
}

void Worker::request(std::function<void()> done) {
  const std::lock_guard lock(state_->mutex);
  state_->requested = true;
  if (done) state_->waiters.push_back(std::move(done));
  state_->changed.notify_all();
}

bool Worker::has_request() const {
  const std::lock_guard lock(state_->mutex);
  return state_->requested || state_->serving_request;
}

std::optional<std::string> Worker::overrun() const {
  return state_->deadline.overrun();
}

void Worker::stop() {
  const std::lock_guard lock(state_->mutex);
  if (!state_->stopped_at) state_->stopped_at = Clock::now();
  state_->waiters.clear();
  state_->deadline.cancel();
  state_->changed.notify_all();
}

}  // namespace npud
