#include "collectors/vivante/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/host/attributes.h"

namespace npud::vivante {
namespace {

constexpr double kNanosecondsPerSecond = 1e9;

// NXP's drivers count for 100 ms and overflow 32 bits at 43% of 1 GHz. Only ST's and Amlogic's are
// known to count too briefly for that.
Quality quality_of_load_file(const std::string& version) {
  const std::string dotted = version + ".";
  return dotted.starts_with("6.4.13.") || dotted.starts_with("6.4.6.2.") ? Quality::kMeasured
                                                                         : Quality::kLowerBound;
}

// The driver's own account of the time between two samples, free of the delay in reading them.
Figure seconds_not_on(const StateTimes& before, const StateTimes& now) {
  double nanoseconds = 0;
  for (const auto state : {&StateTimes::off, &StateTimes::idle, &StateTimes::suspend}) {
    if (!(before.*state) || now.*state < before.*state) return std::nullopt;
    nanoseconds += static_cast<double>(*(now.*state) - *(before.*state));
  }
  return nanoseconds / kNanosecondsPerSecond;
}

void note_if_stuck(const Error& error, Report& report) {
  if (error.kind == ErrorKind::kTimeout) report.failure = error;
}

}  // namespace

void LoadMeter::read(Host& host, const LoadInputs& inputs, DeviceReading& device, Report& report) {
  std::optional<Gap> gap;
  if (!inputs.layout.core) {
    gap = explain_unreadable(host, "load", *inputs.galcore.info_error);
  } else if (*inputs.layout.core != 0) {
    gap = read_load_file(host, inputs, device, report);
  } else {
    gap = read_duty_cycle(host, inputs, device, report);
    if (gap && inputs.may_read_load) gap = read_load_file(host, inputs, device, report);
  }
  if (gap) device.gaps.push_back(std::move(*gap));
  device.quality = quality_.value_or(quality_of_load_file(inputs.layout.identity.driver_version));
}

std::optional<Gap> LoadMeter::read_duty_cycle(Host& host, const LoadInputs& inputs, DeviceReading& device,
                                              Report& report) {
  const std::optional<Sample> before = std::exchange(previous_, std::nullopt);
  if (read_integer(host, std::string(kModuleFolder) + "/parameters/powerManagement") == 0) {
    return Gap{"load", "with powerManagement=0 the NPU is always on, so its on-time tells nothing",
               "load galcore with powerManagement=1, or set collectors.vivante.read_load: true"};
  }
  const std::string path = inputs.galcore.status_folder + "/idle";
  const auto text = host.read(path);
  if (!text) {
    note_if_stuck(text.error(), report);
    Gap gap = explain_unreadable(host, "load", text.error());
    if (gap.fix.empty()) gap.fix = "set collectors.vivante.read_load: true";
    return gap;
  }
  const Sample now{parse_idle(*text), host.now()};
  if (!now.times.on) return Gap{"load", path + " holds no on-time", "", false, "readings_missing"};
  previous_ = now;
  quality_ = quality_.value_or(Quality::kMeasured);
  device.values.busy_seconds = static_cast<double>(*now.times.on) / kNanosecondsPerSecond;

  if (!before || now.times.on < before->times.on || now.time <= before->time) {
    report.needs_second_sample = true;
    device.gaps.push_back({"load", "it is the difference of two samples, and the second is yet to come"});
    return std::nullopt;
  }
  const double on = static_cast<double>(*now.times.on - *before->times.on) / kNanosecondsPerSecond;
  const Figure rest = seconds_not_on(before->times, now.times);
  const double elapsed = rest > 0 ? on + *rest : to_seconds(now.time - before->time);
  device.values.utilization_ratio = std::min(on / elapsed, 1.0);
  return std::nullopt;
}

std::optional<Gap> LoadMeter::read_load_file(Host& host, const LoadInputs& inputs, DeviceReading& device,
                                             Report& report) {
  const std::string path = std::string(kDebugFolder) + "/load";
  if (const auto status = host.stat(path); !status) {
    if (!exists(host, kDebugFolder) || !status.failed_with(ErrorKind::kNotFound)) {
      return explain_unreadable(host, "load", status.error());
    }
    return Gap{"load", "this driver has no gc/load; powered time and interrupts show whether the NPU works",
               "use galcore 6.4.11 or later, and set collectors.vivante.read_load: true", false,
               "driver_too_old"};
  }
  if (!inputs.may_read_load) {
    return Gap{"load", "gc/load is not read, since that wakes the cores and spoils profiling",
               "set collectors.vivante.read_load: true, or watch powered time and interrupts"};
  }
  const Quality quality = quality_of_load_file(inputs.layout.identity.driver_version);
  if (quality_ == Quality::kMeasured && quality != Quality::kMeasured) {
    return Gap{"load", "gc/idle no longer tells, and gc/load would be only a lower bound",
               "restart npud to accept that"};
  }
  quality_ = quality_.value_or(quality);
  if (inputs.asleep || read_integer(host, std::string(kClockFolder) + "/clk_enable_count") == 0) {
    device.values.utilization_ratio = 0;
    device.notes.emplace_back("read_load is on, but the NPU is asleep and gc/load is not read");
    return std::nullopt;
  }
  if (auto risk = find_profiling_risk(host, inputs.holders)) return risk;

  device.notes.emplace_back("read_load is on: reading gc/load wakes the cores and costs power");
  const auto text = host.read(path);
  if (!text) {
    note_if_stuck(text.error(), report);
    return explain_unreadable(host, "load", text.error());
  }
  const auto percent_by_core = parse_load(*text);
  const auto percent = percent_by_core.find(*inputs.layout.core);
  if (percent == percent_by_core.end()) {
    return Gap{"load",
               fmt::format("{} holds no figure for core {}: \"{}\"", path, *inputs.layout.core,
                           printable(trim(*text), 80)),
               "", false, "readings_missing"};
  }
  if (percent->second < 0 || percent->second > 100) {
    ++report.dropped["out_of_range"];
    return Gap{"load", "the driver's figure is not within 0-100%", "", false, "readings_missing"};
  }
  device.values.utilization_ratio = static_cast<double>(percent->second) / 100;
  if (quality == Quality::kLowerBound) {
    device.notes.emplace_back("the load is a lower bound: the driver's figure can wrap, at 43% for 1 GHz");
  }
  return std::nullopt;
}

}  // namespace npud::vivante
