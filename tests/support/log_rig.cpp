#include "tests/support/log_rig.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "engine/logs/log_batch.h"
#include "engine/logs/stored_form.h"
#include "tests/support/seeds.h"

namespace npud::testing {

LogRig::LogRig(CollectorSpec spec) : registry_{std::move(spec)} {
  history_.set_device_source([this] { return index; });
}

LogStream& LogRig::file(const std::string& name) {
  return streams_.try_emplace(name, LogStream{name, "/logs/" + name, {"test", 1000}}).first->second;
}

LogOrigin& LogRig::origin(const std::string& file_name) {
  return file(file_name).origin;
}

void LogRig::feed(std::string_view text, const std::string& file_name) {
  LogStream& stream = file(file_name);
  offer_seed("logs", "@@ file " + file_name + "\n" + std::string(text));
  for (const std::string_view line : split_lines(text)) {
    LogBatch(history_, stream).add_line(line, line.data() - text.data());
    decode_position(encode_position(nlohmann::json::object(), stream), stream);
  }
}

void LogRig::feed_kernel(std::string_view text) {
  LogStream& stream =
      streams_.try_emplace("kernel", LogStream{"kernel", "/dev/kmsg", {"kernel"}, true}).first->second;
  for (std::string_view line : split_lines(text)) {
    kernel_seconds_ += 0.001;
    const size_t close = line.find("] ");
    const std::string_view stamp =
        line.starts_with('[') && close != std::string_view::npos ? line.substr(1, close - 1) : "";
    if (parse_number(stamp) || split(stamp, ':').size() == 3) line.remove_prefix(close + 2);
    kernel_seconds_ = parse_number(stamp).value_or(kernel_seconds_);
    offer_seed("logs", fmt::format("@@ kernel\n3,{},{:.0f},-;{}", stream.lines, kernel_seconds_ * 1e6, line));
    LogBatch(history_, stream).add_kernel_line(line, stream.lines, kernel_seconds_);
    decode_position(encode_position(nlohmann::json::object(), stream), stream);
  }
}

std::vector<Event> LogRig::events() {
  return history_.events.find([](const Event&) { return true; }, SIZE_MAX);
}

uint64_t LogRig::count(EventKind kind) {
  history_.events.settle_all();
  uint64_t total = 0;
  for (const auto& [labels, count] : history_.totals().events)
    total += labels[1] == name_of(kind) ? count : 0;
  return total;
}

uint64_t LogRig::code_count(const std::string& code) {
  history_.events.settle_all();
  uint64_t total = 0;
  for (const LabelledCount& series : history_.totals().codes)
    total += series.labels[1] == code ? series.count : 0;
  return total;
}

uint64_t LogRig::lines(const std::string& component, const std::string& level) {
  uint64_t total = 0;
  for (const auto& [labels, count] : history_.totals().lines) {
    if ((component.empty() || labels[1] == component) && (level.empty() || labels[2] == level))
      total += count;
  }
  return total;
}

HealthState LogRig::health(const std::string& device) {
  Health health{HealthState::kOk};
  for (const HealthHold& hold : history_.totals().holds) {
    if (hold.device == device) health.worsen(hold.health);
  }
  return health.state;
}

}  // namespace npud::testing
