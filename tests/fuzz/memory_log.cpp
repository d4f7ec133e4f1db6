#include "tests/fuzz/memory_log.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include "collectors/registry.h"
#include "core/base/text.h"
#include "engine/logs/follow/kernel_reader.h"
#include "engine/logs/log_batch.h"
#include "tests/fuzz/checks.h"
#include "tests/fuzz/memory_host.h"
#include "tests/fuzz/polling.h"

namespace npud::fuzz {

MemoryFile::MemoryFile(std::string_view content) : descriptor_(::memfd_create("input", MFD_CLOEXEC)) {
  append(content);
}

void MemoryFile::append(std::string_view bytes) const {
  require(::write(descriptor_.get(), bytes.data(), bytes.size()) == std::ssize(bytes),
          "memory can be written");
}

std::string MemoryFile::path() const {
  return path_of_descriptor(descriptor_.get());
}

FileDescriptor MemoryFile::another_descriptor() const {
  return FileDescriptor(::open(path().c_str(), O_RDONLY | O_CLOEXEC));
}

MemoryLog::MemoryLog(History& history, const std::string& name, uint64_t inode)
    : history_(history), reader_(FileId{inode, 1}) {
  reader_.stream.path = "/logs/" + name;
  reader_.stream.origin = {"job", 1000};
  reader_.open(file_.another_descriptor(), 0, true);
}

void MemoryLog::append(std::string_view bytes) {
  static std::string buffer;
  file_.append(bytes);
  while (reader_.read_portion(history_, buffer)) {
  }
}

void MemoryLog::reopen() {
  reader_ = std::move(LogFile::restore(reader_.stream.id, reader_.position()).value().second);
  reader_.open(file_.another_descriptor(), 0, true);
}

void read_kernel_records(History& history, LogStream& stream, std::string_view text) {
  stream.is_kernel = true;
  LogBatch batch(history, stream);
  for (const std::string_view line : split_lines(text)) {
    if (const auto record = parse_kernel_record(line))
      batch.add_kernel_line(record->text, record->sequence, record->seconds);
  }
}

std::unique_ptr<History> make_history() {
  static const DeviceIndex index = [] {
    MemoryMachine machine(sim::draw_machine("mixed"));
    MemoryHost host(machine);
    const Snapshot snapshot = poll_collectors(builtin_collectors(), default_config(builtin_collectors()),
                                              [&](const CollectorSpec&) -> Host& { return host; });
    DeviceIndex found{.users = snapshot.processes};
    for (const DeviceReading& device : snapshot.devices)
      found.devices.push_back({.name = device.name, .aliases = device.aliases, .identity = device.identity});
    return found;
  }();
  auto history = std::make_unique<History>(builtin_collectors());
  history->set_device_source([] { return index; });
  return history;
}

LogTotals final_totals(History& history) {
  history.profiles.pause(Clock::now(), true);
  history.events.settle_all();
  return history.totals();
}

std::string counts_text(const LogTotals& totals) {
  std::string text;
  const auto add = [&](std::string_view what, const auto& counts) {
    for (const auto& [labels, count] : counts)
      text += fmt::format("{} {} {}\n", what, fmt::join(labels, " "), count);
  };
  add("lines", totals.lines);
  add("events", totals.events);
  add("codes", totals.codes);
  for (const auto& [labels, series] : totals.profiles) {
    text +=
        fmt::format("runs {} {} in {} s, {} fallbacks\n", labels.first, fmt::join(series.runs_by_bucket, " "),
                    series.run_seconds, series.fallback_operators.value_or(-1));
    for (const auto& [key, seconds] : series.operator_seconds)
      text += fmt::format("operator {} {} {} s\n", key.first, name_of(key.second), seconds);
    for (const auto& [setting, count] : series.host_threads)
      text += fmt::format("threads {} {}\n", setting, count);
  }
  return text;
}

}  // namespace npud::fuzz
