#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/base/file_descriptor.h"
#include "core/base/time.h"

namespace npud {

// Tells workers when a descriptor has news or a delay has passed, so that none has to poll fast or
// to wait inside its deadline. Its methods may be called from any thread.
class ReadScheduler {
 public:
  // One for each slot; they are called on the waker's own thread.
  explicit ReadScheduler(std::vector<std::function<void()>> callbacks);
  ReadScheduler(const ReadScheduler&) = delete;
  ReadScheduler& operator=(const ReadScheduler&) = delete;
  ~ReadScheduler() { stop(); }

  // Until the descriptor is closed. Bursts are gathered into one call every few milliseconds.
  void watch(size_t slot, int descriptor);
  void wake_in(size_t slot, Duration delay);
  // No callback runs after this returns.
  void stop();

 private:
  void run();

  std::vector<std::function<void()>> callbacks_;
  FileDescriptor epoll_;
  FileDescriptor bell_;
  std::mutex mutex_;
  std::vector<std::optional<TimePoint>> due_;
  bool stopped_ = false;
  std::thread thread_;
};

// A reader's own slot.
struct ReadTrigger {
  std::shared_ptr<ReadScheduler> scheduler;  // Empty where the caller does the calling.
  size_t slot = 0;

  void watch(int descriptor) const {
    if (scheduler) scheduler->watch(slot, descriptor);
  }
  void wake_in(Duration delay) const {
    if (scheduler) scheduler->wake_in(slot, delay);
  }
};

}  // namespace npud
