#include "collectors/vivante/fallbacks.h"

#include <fmt/core.h>

#include <algorithm>

#include "collectors/vivante/profile_lines.h"
#include "core/base/phrases.h"
#include "core/base/text.h"

namespace npud::vivante {
namespace {

constexpr std::string_view kRefusalKey = "Fallback unsupported op ";
constexpr std::string_view kReplacementKey = "with delegate (Vx Delegate)";
constexpr std::string_view kCpuKernelKey = "Instance CPU node with kernel \"";
constexpr std::string_view kCpuPathKey = "goto cpu path temporarily";
constexpr Phrases kFallbackKeys{kRefusalKey, kReplacementKey, kCpuKernelKey, kCpuPathKey};
constexpr size_t kMostFallbackKinds = 64;
constexpr int64_t kCustomOperatorCode = 32;

uint64_t total_of(const std::vector<LoadFallback>& fallbacks) {
  uint64_t total = 0;
  for (const LoadFallback& fallback : fallbacks) total += fallback.count;
  return total;
}

void tally(std::vector<LoadFallback>& fallbacks, std::string op, std::string_view evidence) {
  if (fallbacks.size() >= kMostFallbackKinds &&
      std::ranges::find(fallbacks, op, &LoadFallback::op) == fallbacks.end()) {
    op.clear();
  }
  const auto known = std::ranges::find(fallbacks, op, &LoadFallback::op);
  if (known != fallbacks.end()) {
    ++known->count;
  } else {
    fallbacks.push_back({std::move(op), 1, std::string(evidence.substr(0, kLongestProfileText))});
  }
}

// Returns how many of `most` are still to be accounted for.
uint64_t append_at_most(std::vector<LoadFallback>& all, const std::vector<LoadFallback>& more,
                        uint64_t most) {
  for (const LoadFallback& fallback : more) {
    if (most == 0) break;
    all.push_back({fallback.op, std::min(fallback.count, most), fallback.evidence});
    most -= all.back().count;
  }
  return most;
}

}  // namespace

bool FallbackLedger::may_read(std::string_view line) {
  return kFallbackKeys.any_in(line);
}

void FallbackLedger::read(std::string_view line, ProfileSink& sink) {
  if (read_refusal(line) || read_replacement(line) || read_lowering(line)) report(sink);
  // The count takes in the CPU's partitions, and no record says whose it is, so they cannot be joined.
  if (const auto partitions = integer_after(line, " yielding "); partitions > 1)
    sink.figure("partitions", static_cast<double>(*partitions));
}

bool FallbackLedger::read_refusal(std::string_view line) {
  const auto code = integer_after(line, kRefusalKey);
  if (!code) return false;
  // A delegate can be used again without announcing itself.
  if (load_.has_run || (load_.left_over && total_of(load_.refused) >= load_.left_over->count)) load_ = {};
  load_.by_delegate = true;
  const bool custom = code == kCustomOperatorCode;
  tally(load_.refused, custom ? "CUSTOM" : fmt::format("builtin {}", *code),
        fmt::format("Fallback unsupported op {} to TfLite{}", *code,
                    custom ? " (a custom operator: normal for a detector's post-processing)" : ""));
  return true;
}

bool FallbackLedger::read_replacement(std::string_view line) {
  if (!contains(line, kReplacementKey)) return false;
  const std::string_view counts = after(line, "Replacing ").value_or("");
  const auto taken = integer_after(counts, "");
  const auto all = integer_after(counts, " out of ");
  if (!taken || !all || *taken > *all) return false;
  if (load_.has_run || load_.left_over) load_ = {};
  load_.by_delegate = true;
  load_.left_over = {"", static_cast<uint64_t>(*all - *taken),
                     fmt::format("the delegate took {} of {} nodes", *taken, *all)};
  return true;
}

bool FallbackLedger::read_lowering(std::string_view line) {
  const auto kernel = after(line, kCpuKernelKey);
  if (!kernel && !contains(line, kCpuPathKey)) return false;
  // The delegate compiles each partition when it first runs, so its load goes on after a run.
  if (load_.has_run && !load_.by_delegate) load_ = {};
  tally(load_.lowered, std::string(leading_identifier(kernel.value_or("").substr(0, kLongestProfileText))),
        trim(line));
  return true;
}

void FallbackLedger::delegate_created(ProfileSink& sink) {
  load_ = {.by_delegate = true};
  if (reported_) report(sink);
}

void FallbackLedger::graph_created(ProfileSink& sink) {
  // Until something has run, the messages so far are this graph's.
  if (!load_.has_run && !load_.by_delegate) return;
  load_ = {};
  if (reported_) report(sink);
}

void FallbackLedger::run_ended(const Run& run, ProfileSink& sink) {
  load_.has_run = true;
  const auto records = static_cast<uint64_t>(std::ranges::count(run.layers, true, &Layer::fallback));
  if (run.layers.empty() || records == load_.software_records) return;
  load_.software_records = records;
  if (!load_.lowered.empty()) report(sink);
}

void FallbackLedger::report(ProfileSink& sink) {
  std::vector<LoadFallback> all;
  const uint64_t unnamed =
      append_at_most(all, load_.refused, load_.left_over ? load_.left_over->count : total_of(load_.refused));
  if (load_.left_over && unnamed > 0) all.push_back({"", unnamed, load_.left_over->evidence});
  const uint64_t lowered = total_of(load_.lowered);
  append_at_most(all, load_.lowered, lowered - std::min(lowered, load_.software_records));
  sink.load_fallbacks(all);
  reported_ = true;
}

}  // namespace npud::vivante
