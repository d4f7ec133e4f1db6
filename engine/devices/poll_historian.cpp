#include "engine/devices/poll_historian.h"

#include "engine/devices/poll_findings.h"

namespace npud {

PollHistorian::PollHistorian(const Registry& registry, std::shared_ptr<ReadingStore> readings,
                             std::shared_ptr<History> history)
    : registry_(registry), readings_(std::move(readings)), history_(std::move(history)) {}

void PollHistorian::begin(const std::string& note, std::string machine) {
  const std::lock_guard lock(mutex_);
  noted_ = decode_device_memory(note, registry_, machine);
  readings_->restore_devices(noted_.devices);
  machine_ = std::move(machine);
}

void PollHistorian::catch_up() {
  const std::lock_guard lock(mutex_);
  auto survey = readings_->take_survey();
  if (!survey || !machine_) return;
  DeviceMemory memory{std::move(survey->known), noted_.error_counts};
  PollFindings findings = findings_of(*survey, memory.error_counts);
  if (memory != noted_) {
    findings.notes[DeviceMemory::kNote] = encode_device_memory(memory, registry_, *machine_);
    noted_ = std::move(memory);
  }
  const auto step = history_->one_step();
  history_->events.add_findings(findings);
}

}  // namespace npud
