#include "collectors/gaudi/kernel_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "collectors/gaudi/chain.h"
#include "core/base/text.h"

namespace npud::gaudi {
namespace {

constexpr double kUntilTheDriverLoads = 1e9;
constexpr double kBurstSeconds = 5;
constexpr double kSecondsUntilAJobsReset = 60;
constexpr double kLongestResetSeconds = 600;
constexpr std::string_view kUnusable = "Device is NOT usable";

struct KernelRule {
  std::string_view phrase;
  EventKind kind;
  std::string_view reason;
  HealthState state = HealthState::kOk;
  double seconds = 0;
  std::string_view fix;
};

constexpr std::string_view kReloadFix = "reload the habanalabs driver; if that fails, power-cycle the host";

constexpr auto kKernelRules = std::to_array<KernelRule>({
    {kUnusable, EventKind::kDeviceFailure, "the driver gave the card up", HealthState::kFailed,
     kUntilTheDriverLoads, kReloadFix},
    {"Consecutive fatal errors", EventKind::kDeviceFailure, "the driver gave the card up",
     HealthState::kFailed, kUntilTheDriverLoads, kReloadFix},
    {"Going to reset device", EventKind::kReset, "the driver is resetting the card", HealthState::kDegraded,
     kLongestResetSeconds},
    {"Device heartbeat failed", EventKind::kHang, "the firmware stopped answering", HealthState::kFailed,
     600},
    {"EQ heartbeat event was not received", EventKind::kHang, "the firmware stopped answering",
     HealthState::kFailed, 600},
    {"ECC error detected", EventKind::kMemoryError, "an ECC error was detected", HealthState::kDegraded, 600,
     "if it recurs after a reset, have the card replaced"},
    {"has not finished in", EventKind::kJobTimeout, "submitted work timed out", HealthState::kDegraded, 300},
    {"Clock throttling due to overheating", EventKind::kThrottle, "throttled by heat", HealthState::kDegraded,
     600, "check the fans and the inlet temperature"},
    // Reaching the power limit is what a busy card does.
    {"Clock throttling due to power consumption", EventKind::kThrottle, "throttled by the power limit"},
    {"Received TPC assert", EventKind::kCoreFault, "a job's kernel failed an assertion"},
    {"Received unexpected user error interrupt", EventKind::kRuntimeError, "a job raised an error interrupt"},
    {"User process closed FD but device still in use", EventKind::kJobAbort,
     "a job ended with work on the card"},
    {"Failed to create context -12", EventKind::kOutOfMemory, "host memory is fragmented", HealthState::kOk,
     0, "free or compact the host's memory; the card is fine"},
});

struct DriverMessage {
  std::string card;
  std::string_view text;
};

std::optional<DriverMessage> find_driver_message(std::string_view text, const LogSink& sink) {
  for (const std::string_view driver : {"habanalabs ", "accel "}) {
    const std::string_view rest = after(text, driver).value_or("");
    const size_t end = rest.find(": ");
    if (end == std::string_view::npos) continue;
    DriverMessage message{std::string(rest.substr(0, std::min(end, rest.find(' ')))), rest.substr(end + 2)};
    if (driver == "habanalabs ") return message;
    // Other makers share the accel class. A card that never started is not among the known ones.
    if (numbered(message.card, "accel") &&
        (sink.knows_device(message.card) || contains(message.text, kUnusable)))
      return message;
  }
  return std::nullopt;
}

void read_recovery(const DriverMessage& message, LogSink& sink) {
  const bool loaded = contains(message.text, "Successfully added device");
  if (loaded || contains(message.text, "Thermal envelop is safe"))
    sink.recovered(message.card, EventKind::kThrottle);
  if (!loaded && !contains(message.text, "Successfully finished resetting the")) return;
  for (const EventKind kind : {EventKind::kReset, EventKind::kHang, EventKind::kMemoryError,
                               EventKind::kJobTimeout, EventKind::kDeviceFailure}) {
    sink.recovered(message.card, kind);
  }
}

std::string chain_name(const std::string& card, EventKind kind) {
  return fmt::format("{} {}", name_of(kind), card);
}

void read_killed_process(const DriverMessage& message, const LogMemory& memory, LogSink& sink) {
  const auto pid = leading_integer(after(message.text, "Killing user process pid=").value_or(""));
  if (!pid || *pid > INT32_MAX) return;
  if (const auto reset = recall(memory, chain_name(message.card, EventKind::kReset))) {
    sink.report({.kind = EventKind::kReset,
                 .pid = static_cast<int>(*pid),
                 .device = message.card,
                 .key = reset->key,
                 .only_amends = true,
                 .window_seconds = kLongestResetSeconds});
  }
}

// Each such line explains one reset.
bool take_job_cause(const std::string& card, double now, LogMemory& memory) {
  bool found = false;
  for (const EventKind kind : {EventKind::kJobAbort, EventKind::kCoreFault}) {
    const std::string name = chain_name(card, kind);
    const auto cause = recall(memory, name);
    found = found || (cause && std::abs(now - cause->at) <= kSecondsUntilAJobsReset);
    memory.erase(name);
  }
  return found;
}

void report_rule(const KernelRule& rule, const DriverMessage& message, const LogLine& line, LogMemory& memory,
                 LogSink& sink) {
  // One stall times out every submission in the queue, and a dead firmware is noticed in two ways.
  const bool comes_in_bursts = rule.kind == EventKind::kJobTimeout || rule.kind == EventKind::kHang ||
                               rule.kind == EventKind::kDeviceFailure;
  const double now = line.seconds.value_or(0);
  const std::string name = chain_name(message.card, rule.kind);
  auto chain = recall(memory, name);
  if (!chain || !comes_in_bursts || std::abs(now - chain->at) > kBurstSeconds ||
      chain->has_seen(message.text))
    chain = Chain{.key = fmt::format("line {}", line.number)};
  chain->line = line.number;
  chain->at = now;
  chain->see(message.text);
  remember(memory, name, *chain);

  Fault fault{.kind = rule.kind,
              .details = {{"card", message.card},
                          {"reason", std::string(rule.reason)},
                          {"fix", std::string(rule.fix)}},
              .device = message.card,
              .key = chain->key,
              .window_seconds = kBurstSeconds};
  if (rule.kind == EventKind::kReset && take_job_cause(message.card, now, memory)) {
    fault.details["cause"] = "a job that failed or was interrupted";
  } else if (rule.state != HealthState::kOk) {
    fault.health = Health{rule.state, std::string(rule.reason)};
    fault.health_seconds = rule.seconds;
  }
  sink.report(std::move(fault));
}

}  // namespace

bool read_kernel_line(const LogLine& line, LogMemory& memory, LogSink& sink) {
  const auto message = find_driver_message(line.text, sink);
  if (!message) return false;
  const auto rule = std::ranges::find_if(kKernelRules, [&](const KernelRule& any) {
    return contains(message->text, any.phrase) &&
           (any.kind != EventKind::kJobTimeout || contains(message->text, "ommand submission"));
  });
  if (rule != kKernelRules.end()) {
    report_rule(*rule, *message, line, memory, sink);
  } else {
    read_recovery(*message, sink);
    read_killed_process(*message, memory, sink);
  }
  return true;
}

}  // namespace npud::gaudi
