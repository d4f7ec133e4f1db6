#include "collectors/ascend/recent_failures.h"

#include <ranges>

#include "core/base/text.h"
#include "core/model/remembered.h"

namespace npud::ascend {
namespace {

// The ranks of a 16-chip server can share one console.
constexpr size_t kMostRecentFailures = 16;

}  // namespace

std::vector<RecentFailure> load_failures(const LogMemory& memory) {
  std::vector<RecentFailure> failures;
  const auto stored = memory.find("failures");
  if (stored == memory.end()) return failures;
  for (const std::string_view row : split_lines(stored->second)) {
    const auto cells = split(row, '\t');
    if (cells.size() != 11) continue;
    const auto number = [&](size_t i) { return remembered_number(cells[i]); };
    const auto text = [&](size_t i) { return std::string(cells[i]); };
    failures.push_back({static_cast<int>(number(0)), number(1), number(2),
                        static_cast<EventKind>(static_cast<size_t>(number(3)) % kEventKindNames.size()),
                        text(4), text(5), text(6), text(7), text(8), text(9), text(10)});
  }
  return failures;
}

void store_failures(const std::vector<RecentFailure>& failures, LogMemory& memory) {
  std::string& stored = memory["failures"];
  stored.clear();
  for (const RecentFailure& failure : failures | std::views::take(kMostRecentFailures)) {
    stored +=
        join({std::to_string(failure.pid), std::to_string(failure.line), std::to_string(failure.milliseconds),
              std::to_string(static_cast<int>(failure.kind)), failure.key, failure.core, failure.kernel,
              failure.device, failure.report_code, failure.result, failure.opening},
             "\t");
    stored += '\n';
  }
}

bool awaits_message(const LogMemory& memory) {
  return memory.contains(std::string_view("heading"));
}

void set_awaits_message(bool awaits, LogMemory& memory) {
  if (awaits) {
    memory["heading"] = "1";
  } else {
    memory.erase("heading");
  }
}

}  // namespace npud::ascend
