#include "tests/support/collector_rig.h"

#include <algorithm>

namespace npud::testing {

Result<std::string> TestHost::read(const std::string& path) {
  reads.push_back(path);
  if (auto error = injected(path)) return *error;
  return LinuxHost::read(path);
}

Result<std::vector<std::string>> TestHost::list(const std::string& path) {
  if (auto error = injected(path)) return *error;
  return LinuxHost::list(path);
}

Result<ToolOutput> TestHost::run(const ToolCommand& command) {
  runs.push_back(command.text());
  return LinuxHost::run(command);
}

bool TestHost::has_read(std::string_view ending) const {
  return std::ranges::any_of(reads, [&](const std::string& path) { return path.ends_with(ending); });
}

MaybeError TestHost::injected(const std::string& path) const {
  for (const auto& [prefix, code] : errno_by_prefix) {
    if (path.starts_with(prefix)) return system_error(path, code);
  }
  return std::nullopt;
}

CollectorRig::CollectorRig(const CollectorSpec& spec, sim::Tree start)
    : tree(std::move(start)), interval(spec.interval), timeout(spec.timeout), collector_(spec.make()) {
  for (const OptionSpec& option : spec.options) options.values[option.name] = option.default_value;
}

Report CollectorRig::poll() {
  writer_.write(tree);
  host.time += interval;
  deadline.start(timeout);
  Report report = collector_->poll({host, options, scan, query});
  deadline.finish();
  return report;
}

DeviceReading CollectorRig::poll_device() {
  const Report report = poll();
  EXPECT_EQ(report.devices.size(), 1U);
  return report.devices.at(0);
}

}  // namespace npud::testing
