#include <algorithm>
#include <cstdlib>

#include "collectors/rockchip/discovery.h"
#include "collectors/rockchip/failure_chain.h"
#include "collectors/rockchip/log_rules.h"
#include "core/base/text.h"

namespace npud::rockchip {
namespace {

// Neither driver says that it has recovered: the reset after a time-out happens whether or not it helps.
constexpr double kDegradedSeconds = 300;
// The driver sleeps 100 ms before it aborts a job; a failed allocation unwinds at once.
constexpr int64_t kJobMilliseconds = 1000;
constexpr int64_t kAllocationMilliseconds = 100;

// For where the collector could not learn it: RK3588 (one for each core under rocket), RK3576, RK356x.
constexpr auto kKnownIommus = std::to_array<std::string_view>(
    {"fdab9000.iommu", "fdaca000.iommu", "fdada000.iommu", "27702000.iommu", "fde4b000.iommu"});

Fault degrading(EventKind kind, const char* reason) {
  return {.kind = kind, .health = Health{HealthState::kDegraded, reason}, .health_seconds = kDegradedSeconds};
}

Fault job_timeout() {
  Fault fault = degrading(EventKind::kJobTimeout, "a job timed out");
  fault.details["fix"] =
      "if one model always causes it, update the driver and the runtime and convert it again";
  return fault;
}

// An SoC has one NPU, so a fault that names none still finds it.
void report_on(std::string_view device, Fault fault, LogSink& sink) {
  if (std::string name(device); sink.knows_device(name)) fault.device = std::move(name);
  sink.report(std::move(fault));
}

// One message of the rknpu driver, without its prefix.
class DriverMessage {
 public:
  DriverMessage(std::string_view text, const LogLine& line, LogMemory& memory)
      : text_(text), line_(line), memory_(memory) {}

  std::optional<Fault> fault() {
    if (text_.starts_with("job timeout")) return chained(job_timeout(), "timeout", 0, kJobMilliseconds);
    if (text_.starts_with("core ") && contains(text_, " irq status:")) return timed_out_core();
    if (text_ == "soft reset" || text_.starts_with("soft reset, num:"))
      return Fault{.kind = EventKind::kReset};
    if (text_.starts_with("failed to wait job")) {
      if (contains(text_, "ret = -512")) here(0).remember(memory_, "signal");
      return std::nullopt;
    }
    if (text_.starts_with("job commit failed")) {
      return chained({.kind = EventKind::kJobAbort}, "commit", 0, kJobMilliseconds);
    }
    if (text_.starts_with("job abort")) return aborted_job();
    if (text_.starts_with("invalid irq status")) {
      return degrading(EventKind::kRuntimeError, "a core raised an unexpected interrupt");
    }
    if (text_.starts_with("switch iommu domain time out")) {
      return degrading(EventKind::kRuntimeError, "switching the IOMMU domain timed out");
    }
    return failed_allocation();
  }

 private:
  FailureChain here(int stage) const {
    return {line_.number, line_.number, 0, stage, static_cast<int64_t>(line_.seconds.value_or(0) * 1000)};
  }

  std::optional<FailureChain> earlier(const std::string& name, int stage, int64_t within_milliseconds) const {
    const auto chain = FailureChain::recall(memory_, name);
    const bool leads_here = chain && chain->stage < stage &&
                            std::abs(here(stage).milliseconds - chain->milliseconds) <= within_milliseconds;
    return leads_here ? chain : std::nullopt;
  }

  Fault chained(Fault fault, const std::string& name, int stage, int64_t within_milliseconds) {
    FailureChain chain = here(stage);
    if (const auto last = earlier(name, stage, within_milliseconds)) chain.first_line = last->first_line;
    chain.remember(memory_, name);
    chain.tie(fault);
    fault.key += " " + name;
    fault.window_seconds =
        static_cast<double>(within_milliseconds) / 1000;  // Line numbers recur after a boot.
    return fault;
  }

  std::optional<Fault> timed_out_core() {
    const auto core = leading_integer(*after(text_, "core "));
    if (!core) return std::nullopt;
    return chained(
        {.kind = EventKind::kJobTimeout, .details = {{"core", std::to_string(*core)}}, .only_amends = true},
        "timeout", 1, kJobMilliseconds);
  }

  // A signal can also fail the commit of a job that waits its turn, and only this line tells.
  Fault aborted_job() {
    const bool by_signal = contains(text_, "ret: -512") || earlier("signal", 1, kJobMilliseconds);
    memory_.erase("signal");
    Fault fault{.kind = EventKind::kJobAbort};
    if (by_signal) {
      fault.details["reason"] = "a signal interrupted the program; the NPU is not at fault";
    } else if (earlier("commit", 1, kJobMilliseconds)) {
      fault = degrading(EventKind::kJobAbort, "the driver could not start a job");
    }
    return chained(std::move(fault), "commit", 1, kJobMilliseconds);
  }

  std::optional<Fault> failed_allocation() {
    Fault fault{.kind = EventKind::kOutOfMemory,
                .details = {{"fix",
                             "free memory or use a smaller model; if the NPU's IOMMU is off, turn it on or "
                             "enlarge the CMA pool"}}};
    const auto bytes = leading_integer(after(text_, "failed to allocate ").value_or(""));
    int stage = 0;
    if (contains(text_, "failed to allocate IOVA")) {
      fault.details["fix"] = "the NPU's address space is full: unload a model or use a smaller one";
    } else if (contains(text_, "failed to get pages")) {
      stage = 1;
    } else if (bytes && text_.ends_with(" buffer.")) {
      stage = 2;
      fault.details["bytes"] = std::to_string(*bytes);
    } else {
      return std::nullopt;
    }
    return chained(std::move(fault), "allocation", stage, kAllocationMilliseconds);
  }

  std::string_view text_;
  const LogLine& line_;
  LogMemory& memory_;
};

// Video and 2D engines have IOMMUs that log the same words.
bool read_iommu_message(std::string_view iommu, std::string_view message, LogSink& sink) {
  if (!message.starts_with("Page fault at ")) return false;
  if (!sink.knows_device(std::string(iommu)) && std::ranges::count(kKnownIommus, iommu) == 0) return false;
  Fault fault = degrading(EventKind::kMemoryError, "the NPU's IOMMU reported a page fault");
  const std::string_view address = *after(message, "Page fault at ");
  fault.details = {
      {"address", std::string(address.substr(0, address.find(' ')))},
      {"access", field_after(message, "of type ")},
      {"fix", "check that the program's buffers are large enough, and not freed while a job runs"}};
  report_on(iommu, std::move(fault), sink);
  return true;
}

}  // namespace

bool read_kernel_line(const LogLine& line, LogMemory& memory, LogSink& sink) {
  // "<driver> <device>: <message>", or "RKNPU: <message>".
  const auto parts = split_pair(line.text, ':');
  if (!parts) return false;
  auto [source, message] = *parts;
  const std::string_view driver = source.substr(0, source.find(' '));
  const std::string_view device = trim(source.substr(driver.size()));

  if (driver == "rk_iommu") return read_iommu_message(device, message, sink);
  if (driver == "rocket" && contains(message, "NPU job timed out")) {
    Fault fault = job_timeout();
    fault.details = {{"core", std::string(device)}};
    report_on(device, std::move(fault), sink);
    return true;
  }
  if (driver != kDriver) return false;
  if (message.starts_with("RKNPU:")) message = trim(*after(message, ":"));
  if (auto fault = DriverMessage(message, line, memory).fault())
    report_on(kDeviceName, std::move(*fault), sink);
  return true;
}

}  // namespace npud::rockchip
