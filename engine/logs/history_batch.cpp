#include <fmt/core.h>

#include "core/base/text.h"
#include "engine/logs/history.h"

// From lines to faults: which vendor reads a line, and which event a fault belongs to.
namespace npud {
namespace {

constexpr size_t kMessageLimitBytes = 500;
constexpr size_t kMostDetails = 16;
constexpr double kLongestHolderAgeSeconds = 10;

}  // namespace

History::Batch::Batch(History& history, LogStream& stream)
    : history_(history), lock_(history.mutex_), stream_(stream) {
  const LogOrigin& origin = stream.origin;
  for (const CollectorSpec* spec : history.vendors_) {
    const bool reads =
        (origin.format.empty() || origin.format == spec->name) && !origin.ignored_by.contains(spec->name);
    memories_.push_back(reads ? &stream.memory[spec->name] : nullptr);
  }
  if (origin.owner && stream.path.starts_with('/')) line_.file_name = base_name(stream.path);
}

History::Batch::~Batch() {
  if (feeds_profiles_) history_.profiles_.end(*stream_.profile_feed);
}

void History::Batch::add_line(std::string_view raw, int64_t offset) {
  if (raw.size() > kLineLimitBytes) {
    raw = raw.substr(0, kLineLimitBytes);
    ++history_.totals_.dropped["log_line"];
  }
  const auto text = stream_.cleaner.clean(raw);
  if (!text) return;
  line_.text = *text;
  offset_ = offset;
  const bool taken = dispatch(&LogRules::read_line);

  const LogOrigin& origin = stream_.origin;
  if (!std::exchange(feeds_profiles_, true))
    history_.profiles_.begin(stream_.profile_feed, origin.source, origin.owner.value_or(0), now_);
  if (taken && !history_.vendors_[stream_.likely_vendor]->profiles.make_reader) return;
  history_.profiles_.read_line(*stream_.profile_feed, *text, taken ? *vendor_ : origin.format);
}

void History::Batch::add_kernel_line(std::string_view text, int64_t sequence, double seconds) {
  line_.text = text;
  line_.seconds = seconds;
  offset_ = sequence;
  dispatch(&LogRules::read_kernel_line);
}

void History::Batch::set_position(std::string position, const std::string& note) {
  std::string& stored = history_.notes_[note.empty() ? stream_.id : note];
  if (stored == position) return;
  stored = std::move(position);
  history_.changed_notes_.insert(note.empty() ? stream_.id : note);
  history_.note_change(Pending::kPositions);
}

bool History::Batch::dispatch(LineReader LogRules::* reader) {
  line_.number = ++stream_.lines;
  size_t index = stream_.likely_vendor;
  for (size_t tried = 0; tried < memories_.size(); ++tried, index = (index + 1) % memories_.size()) {
    const CollectorSpec& spec = *history_.vendors_[index];
    vendor_ = &spec.name;
    if (memories_[index] != nullptr && spec.logs.*reader != nullptr &&
        (spec.logs.*reader)(line_, *memories_[index], *this)) {
      stream_.likely_vendor = index;
      return true;
    }
  }
  return false;
}

void History::Batch::count_line(std::string_view component, LogLevel level) {
  const auto& not_counted_by = stream_.origin.not_counted_by;
  if (!not_counted_by.empty() && not_counted_by.contains(*vendor_)) return;
  if (!history_.counters_.count_line(*vendor_, component, level, now_))
    ++history_.totals_.dropped["log_series"];
}

// Also gives the fault's keys their vendor and scope.
EventRecord History::Batch::record_of(Fault& fault) const {
  const LogOrigin& origin = stream_.origin;
  const bool is_own_pid =
      fault.pid == 0 || fault.pid == origin.pid || (origin.in_container && origin.pid != 0);
  EventRecord record{.event = {.timestamp_seconds = unix_now_ - age_seconds_,
                               .vendor = *vendor_,
                               .kind = fault.kind,
                               .device = history_.device_index().device_of(*vendor_, fault, origin),
                               .code = printable(fault.code, 32),
                               .code_name = printable(fault.code_name, 64),
                               .pid = is_own_pid ? origin.pid : fault.pid,
                               .command = is_own_pid ? origin.command : "",
                               .source = origin.source,
                               .owner = origin.owner,
                               .message = printable(trim(fault.message.empty() ? line_.text : fault.message),
                                                    kMessageLimitBytes),
                               .path = stream_.path,
                               .offset = offset_},
                     .stream = stream_.id,
                     .writer = {fault.pid, origin.pid, origin.in_container},
                     .last_read_seconds = unix_now_};
  for (const auto& [name, value] : fault.details) {
    if (!value.empty() && record.event.details.size() < kMostDetails)
      record.event.details[name] = printable(value, 300);
  }
  // The latest scan tells who held the device only for a reset that has just happened.
  if (fault.kind == EventKind::kReset && !origin.owner && age_seconds_ < kLongestHolderAgeSeconds) {
    const std::string holders = history_.device_index().holders_of(record.event.device);
    if (!holders.empty()) record.event.details["held_by"] = printable(holders, 300);
  }
  const double at = fault.at.value_or(line_.seconds.value_or(unix_now_));
  const auto keep = [&](std::string& key, bool spans_logs) {
    if (key.empty()) return;
    const std::string scope = spans_logs && origin.owner ? std::to_string(*origin.owner) : stream_.id;
    key = fmt::format("{} {} {}", *vendor_, scope, printable(key, 200));
    record.keys[key] = {at, at};
  };
  keep(fault.key, fault.spans_logs);
  keep(fault.second_key, true);
  if (!fault.side.empty()) record.sides.insert(fault.side);
  return record;
}

void History::Batch::report(Fault fault) {
  EventRecord record = record_of(fault);
  const std::string& device = record.event.device;
  if (fault.health && !stream_.origin.owner && !device.empty() && age_seconds_ < fault.health_seconds) {
    auto holds = history_.totals_.holds;
    const auto left = std::chrono::duration_cast<Duration>(
        std::chrono::duration<double>(std::min(fault.health_seconds - age_seconds_, 1e9)));
    std::erase_if(holds, [&](const HealthHold& hold) {
      return hold.device == device && hold.kind == fault.kind && hold.health.state == fault.health->state;
    });
    holds.push_back({device, fault.kind, *fault.health, now_ + left});
    history_.set_holds(std::move(holds));
  }
  if (EventRecord* same = history_.log_.find_same(record, fault)) {
    history_.amend(*same, std::move(record));
  } else if (!fault.only_amends) {
    history_.insert(std::move(record));
  }
}

void History::Batch::recovered(const std::string& device, EventKind kind) {
  if (stream_.origin.owner) return;
  const std::string name = history_.device_index().device_of(*vendor_, {.device = device}, stream_.origin);
  auto holds = history_.totals_.holds;
  if (std::erase_if(holds, [&](const HealthHold& hold) { return hold.device == name && hold.kind == kind; }) >
      0) {
    history_.set_holds(std::move(holds));
    // Where polls see the fault too, they tell its end.
    EventRecord* record = history_.log_.find_latest(name, kind, false);
    if (record != nullptr && record->spell.empty() && !record->event.end_timestamp_seconds)
      history_.log_.end(*record, unix_now_ - age_seconds_);
  }
}

bool History::Batch::knows_device(const std::string& device) const {
  return !history_.device_index().find(*vendor_, device).empty();
}

}  // namespace npud
