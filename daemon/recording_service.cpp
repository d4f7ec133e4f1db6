#include "daemon/recording_service.h"

#include <spdlog/spdlog.h>

#include <mutex>
#include <nlohmann/json.hpp>

#include "core/base/time.h"
#include "engine/recording/recorder.h"
#include "engine/recording/recording_json.h"

namespace npud {
namespace {

// For all ordinary users together. npudctl waits as long as this period.
constexpr size_t kRationedRecordings = 3;
constexpr Duration kRationPeriod = kLongestRecordingTime;

}  // namespace

struct RecordingService::Shared {
  struct Order {
    Config config;
    Viewer viewer;
    LogTotals logs;
  };

  const Registry* registry = nullptr;
  std::string rootfs;
  std::mutex mutex;
  std::optional<Order> order;  // Until its result is taken.
  std::string result;
  std::vector<TimePoint> rationed;  // When ordinary users' recordings ended.
  std::weak_ptr<Recorder::Tape> last_tape;

  void record(Deadline& deadline) {
    std::unique_lock lock(mutex);
    const Order wanted = order.value();
    lock.unlock();
    std::string text;
    std::weak_ptr<Recorder::Tape> tape;
    try {
      Recorder recorder(*registry, wanted.config, rootfs, [&] { return deadline.passed(); });
      tape = recorder.tape();
      recorder.run();
      Recording recording = recorder.recording(wanted.viewer);
      recording.logs = wanted.logs;
      text = recording_json(recording).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    } catch (const std::exception& error) {
      if (!deadline.passed()) spdlog::error("recording failed: {}", error.what());
    }
    lock.lock();
    result = std::move(text);
    last_tape = tape;
    if (!wanted.viewer.is_operator) rationed.push_back(Clock::now());
  }
};

RecordingService::RecordingService(const Registry& registry, std::string rootfs)
    : shared_(std::make_shared<Shared>()),
      worker_("recording", [shared = shared_](Deadline& deadline) { shared->record(deadline); }) {
  shared_->registry = &registry;
  shared_->rootfs = std::move(rootfs);
  worker_.schedule(std::nullopt, kLongestRecordingTime);
}

MaybeError RecordingService::start(Engine& engine, Config config, const Viewer& viewer,
                                   std::function<void()> done) {
  Snapshot snapshot = engine.snapshot();
  for (const CollectorStatus& collector : snapshot.collectors) {
    // Whoever paused it wants the hardware left alone.
    if (collector.paused) config.collectors.at(collector.name).enabled = Enabled::kOff;
  }
  const std::lock_guard lock(shared_->mutex);
  if (shared_->order) return Error{ErrorKind::kLimit, "npud is busy with another recording"};
  std::erase_if(shared_->rationed, [](TimePoint end) { return Clock::now() - end > kRationPeriod; });
  if (!viewer.is_operator && shared_->rationed.size() >= kRationedRecordings) {
    return Error{ErrorKind::kLimit, fmt::format("npud makes {} recordings in {} for ordinary users",
                                                kRationedRecordings, format_duration(kRationPeriod))};
  }
  // Each further try would leave one more thread in the driver.
  if (!shared_->last_tape.expired()) return Error{ErrorKind::kTimeout, "an earlier recording still hangs"};
  spdlog::info("recording two polls for uid {}", viewer.uid);
  shared_->order = {std::move(config), viewer, std::move(snapshot.logs)};
  worker_.request(std::move(done));
  return std::nullopt;
}

std::string RecordingService::take() {
  const std::lock_guard lock(shared_->mutex);
  shared_->order.reset();
  return std::exchange(shared_->result, {});
}

}  // namespace npud
