#include "collectors/accel/intel.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/host/attributes.h"

namespace npud::accel {
namespace {

// Reading the busy time takes the lock that job submission needs, so once a second is the limit.
// The allowance is for a one-second timer's jitter.
constexpr Duration kBusyTimeSpacing = std::chrono::seconds(1) - std::chrono::milliseconds(25);

Result<int64_t> read_count(Host& host, const std::string& path) {
  const auto text = host.read(path);
  if (!text) return text.error();
  const auto count = parse_integer(*text);
  if (count >= 0) return *count;
  return Error{ErrorKind::kParse, path + " gives no reading"};
}

Gap explain_missing_file(std::string figure, const Error& error) {
  if (error.kind == ErrorKind::kParse)
    return {std::move(figure), error.message, "", false, "readings_missing"};
  if (error.kind != ErrorKind::kNotFound) return {std::move(figure), error.message};
  const char* finding = figure == "load" ? "driver_too_old" : "";
  return {std::move(figure), "this version of intel_vpu has no file for it", "use a newer kernel", false,
          finding};
}

// Newer drivers have a folder freq/, and keep the older name as an alias.
Result<int64_t> read_megahertz(Host& host, const std::string& older, const std::string& newer) {
  auto megahertz = read_count(host, older);
  return megahertz.failed_with(ErrorKind::kNotFound) ? read_count(host, newer) : megahertz;
}

Figure positive_hertz(const Result<int64_t>& megahertz) {
  return megahertz && *megahertz > 0 ? Figure(static_cast<double>(*megahertz) * 1e6) : std::nullopt;
}

void read_intel_clock(Host& host, const std::string& folder, DeviceReading& device) {
  const auto now = read_megahertz(host, folder + "/npu_current_frequency_mhz", folder + "/freq/current_freq");
  if (now) {
    device.values.frequency_hertz = static_cast<double>(*now) * 1e6;  // Truly 0 while it sleeps.
  } else {
    device.gaps.push_back(explain_missing_file("clock", now.error()));
  }
  device.values.frequency_limit_hertz = positive_hertz(read_count(host, folder + "/freq/set_max_freq"));
}

}  // namespace

void IntelReader::discover(Host& host, const Location& location, Identity& identity) {
  max_hertz_ = positive_hertz(read_megahertz(host, location.folder + "/npu_max_frequency_mhz",
                                             location.folder + "/freq/hw_max_freq"));
  debug_folder_.clear();
  debug_gap_ = {"resets", "debugfs has no folder for the device",
                "sudo mount -t debugfs none /sys/kernel/debug"};
  if (entries(host, "/sys/kernel/debug").empty()) debug_gap_.finding = "debugfs_unmounted";
  // Older kernels name the folder by the node's minor number.
  for (const std::string& name : {identity.bus_id, std::string(*after(location.name, "accel"))}) {
    const std::string folder = "/sys/kernel/debug/accel/" + name;
    const auto counter = host.read(folder + "/reset_counter");
    if (counter) {
      debug_folder_ = folder;
      identity.firmware_version = read_text(host, folder + "/fw_version");
      return;
    }
    if (counter.failed_with(ErrorKind::kPermission)) {
      debug_gap_ = {"resets", counter.error().message,
                    "run as root or with CAP_DAC_READ_SEARCH, as the npud service does", true,
                    "debugfs_unreadable"};
    }
  }
}

void IntelReader::sample_busy_time(Host& host, const std::string& folder) {
  const TimePoint now = host.now();
  if (sample_time_ && now - *sample_time_ < kBusyTimeSpacing) return;
  auto busy = read_count(host, folder + "/npu_busy_time_us");
  load_.reset();
  // The counter starts again when the driver is reloaded.
  if (busy && busy_microseconds_ && *busy >= *busy_microseconds_) {
    const double seconds = static_cast<double>(*busy - *busy_microseconds_) / 1e6;
    load_ = std::min(seconds / to_seconds(now - *sample_time_), 1.0);
  }
  busy_microseconds_ = std::move(busy);
  sample_time_ = now;
}

void IntelReader::read(Host& host, const std::string& folder, DeviceReading& device, Report& report) {
  Measurements& values = device.values;
  sample_busy_time(host, folder);
  values.utilization_ratio = load_;
  if (!busy_microseconds_) {
    device.gaps.push_back(explain_missing_file("load", busy_microseconds_.error()));
  } else {
    values.busy_seconds = static_cast<double>(*busy_microseconds_) / 1e6;
    if (!load_) {
      report.needs_second_sample = true;
      device.gaps.push_back({"load", "it needs a second sample"});
    }
  }

  // Bytes, whatever the name suggests.
  if (const auto bytes = read_count(host, folder + "/npu_memory_utilization")) {
    values.memory_used_bytes = static_cast<double>(*bytes);
  } else {
    device.gaps.push_back(explain_missing_file("memory", bytes.error()));
  }
  read_intel_clock(host, folder, device);
  values.frequency_max_hertz = max_hertz_;

  if (debug_folder_.empty()) {
    device.gaps.push_back(debug_gap_);
    return;
  }
  values.resets = read_figure(host, debug_folder_ + "/reset_counter");
  if (read_figure(host, debug_folder_ + "/reset_pending") > 0) {
    device.health.worsen({HealthState::kDegraded, "the driver is resetting the device"});
  }
}

}  // namespace npud::accel
