#pragma once

#include <gtest/gtest.h>

#include "tests/support/collector_rig.h"

namespace npud::testing {

// Gives only the start of the answers that `is_cut` chooses. Each real answer is asked for once.
class CuttingHost : public TestHost {
 public:
  using TestHost::TestHost;

  Result<ToolOutput> run(const ToolCommand& command) override {
    auto [answer, is_new] = answers_.try_emplace(command.text());
    if (is_new) answer->second = *TestHost::run(command);
    ToolOutput output = answer->second;
    if (!is_cut(command.text())) return output;
    longest = std::max(longest, output.out.size());
    output.out.resize(std::min(output.out.size(), kept_bytes));
    return output;
  }

  std::function<bool(const std::string&)> is_cut;
  size_t kept_bytes = SIZE_MAX;
  size_t longest = 0;

 private:
  std::map<std::string, ToolOutput> answers_;
};

// Whether each figure that `cut` has is the one that `whole` has.
inline bool has_only_true_figures(const DeviceReading& cut, const DeviceReading& whole) {
  for (const auto& field : kPlainFields) {
    const Figure value = cut.values.*field.member;
    // A Gaudi's two sources for this differ.
    if (value && field.key != "power_limit_watts" && value != whole.values.*field.member) return false;
  }
  const auto is_true = [&](const ProcessUse& use) {
    return std::ranges::any_of(whole.processes, [&](const ProcessUse& real) {
      return real.pid == use.pid && (!use.memory_bytes || real.memory_bytes == use.memory_bytes);
    });
  };
  return std::ranges::all_of(cut.processes, is_true) &&
         std::ranges::includes(whole.values.ecc_errors, cut.values.ecc_errors) &&
         std::ranges::includes(whole.values.temperature_celsius, cut.values.temperature_celsius);
}

// After a whole answer, cuts the chosen commands' answers at every byte. No device may be left out by a
// poll that counts as a success, which is how the engine loses one, and no figure may change.
inline void expect_no_harm_from_cuts(const CollectorSpec& spec, CollectorRig& rig,
                                     const std::function<bool(const std::string&)>& is_cut) {
  rig.poll();
  CuttingHost host{rig.root.path(), rig.deadline};
  host.is_cut = is_cut;
  const auto collector = spec.make();
  const auto poll = [&] {
    rig.deadline.start(std::chrono::minutes(5));
    Report report = collector->poll({host, rig.options, rig.scan, rig.query, true});
    rig.deadline.finish();
    return report;
  };
  const Report whole = poll();
  ASSERT_FALSE(whole.failure) << whole.failure->message;
  ASSERT_GT(host.longest, 0U);
  for (host.kept_bytes = 0; host.kept_bytes < host.longest; ++host.kept_bytes) {
    const Report cut = poll();
    ASSERT_TRUE(cut.failure || cut.devices.size() == whole.devices.size()) << "at byte " << host.kept_bytes;
    ASSERT_TRUE(!cut.census || cut.census->missing.empty()) << "at byte " << host.kept_bytes;
    for (const DeviceReading& device : cut.devices) {
      const auto real = std::ranges::find(whole.devices, device.name, &DeviceReading::name);
      ASSERT_TRUE(real != whole.devices.end() && has_only_true_figures(device, *real))
          << device.name << " at byte " << host.kept_bytes;
      ASSERT_TRUE(cut.failure || device.health.state == real->health.state) << "at byte " << host.kept_bytes;
    }
  }
}

}  // namespace npud::testing
