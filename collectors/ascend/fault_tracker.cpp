#include "collectors/ascend/fault_tracker.h"

#include <algorithm>
#include <cmath>

#include "collectors/ascend/error_codes.h"
#include "collectors/ascend/recent_failures.h"
#include "core/base/text.h"

// No one field is on every line of a failure, so the log's memory ties them together. Keys hold
// neither pid nor time, because the console's copy of a failure has none.
namespace npud::ascend {
namespace {

constexpr double kCallChainSeconds = 2;   // An error climbs through the libraries at once.
constexpr double kAftermathSeconds = 60;  // Dumps are written between the lines of a core fault.
constexpr int64_t kReportLines = 100;     // The console's measure of both.
constexpr double kOtherLogSeconds = 60;   // Between reading a failure in one log and in another.

EventKind kind_of_code(std::string_view code) {
  const ErrorCode* entry = find_error_code(code);
  return entry == nullptr ? EventKind::kRuntimeError : entry->kind;
}

// Says only that something else failed.
bool is_vague(std::string_view code) {
  return code.empty() || code.ends_with("9999") || code.ends_with("8888") || code == "507011" ||
         code == "507899";
}

bool can_end_core_fault(std::string_view code) {
  return kind_of_code(code) == EventKind::kCoreFault || code == "507011" || code == "507014" ||
         code == "507034";
}

// Every later call on the broken stream or device returns it again.
bool is_sticky(std::string_view code) {
  const EventKind kind = kind_of_code(code);
  return can_end_core_fault(code) || kind == EventKind::kMemoryError || code == "507010" ||
         code == "507056" || code == "507017" || code == "507018";
}

class Tracker {
 public:
  Tracker(Clue clue, const Sighting& sighting, LogMemory& memory, LogSink& sink)
      : clue_(std::move(clue)),
        sighting_(sighting),
        memory_(memory),
        sink_(sink),
        failures_(load_failures(memory)) {}

  void run() {
    const bool follows_heading = awaits_message(memory_);
    set_awaits_message(false, memory_);
    switch (clue_.type) {
      case Clue::Type::kTask: announce().device = clue_.device; break;
      case Clue::Type::kCore: on_core_line(); break;
      case Clue::Type::kKernel: on_kernel_line(); break;
      case Clue::Type::kDetail: on_detail(); break;
      case Clue::Type::kCode: on_code(); break;
      case Clue::Type::kLinker: on_linker(); break;
      case Clue::Type::kNone:
        if (follows_heading) on_message();
        break;
    }
    store_failures(failures_, memory_);
  }

 private:
  // The newest that fits, of this process.
  template <typename Fits>
  RecentFailure* find(Fits fits) {
    const auto found = std::ranges::find_if(failures_, [&](const RecentFailure& failure) {
      return (!sighting_.seconds || failure.pid == sighting_.pid || failure.milliseconds == 0) &&
             (failure.pid == 0 || sighting_.pid == 0 || failure.pid == sighting_.pid) && fits(failure);
    });
    return found == failures_.end() ? nullptr : &*found;
  }

  bool is_within(const RecentFailure& failure, double seconds) const {
    if (!sighting_.seconds || failure.milliseconds == 0) return sighting_.line - failure.line <= kReportLines;
    return std::abs(*sighting_.seconds - static_cast<double>(failure.milliseconds) / 1e3) <= seconds;
  }

  RecentFailure* latest_event() {
    return find([](const RecentFailure& failure) { return !failure.key.empty(); });
  }

  // What is known of a failure before the line that makes it an event.
  RecentFailure& announce() {
    RecentFailure* failure = find([](const RecentFailure& known) { return known.key.empty(); });
    if (failure == nullptr) failure = &*failures_.emplace(failures_.begin());
    if (!is_within(*failure, kAftermathSeconds)) *failure = {};
    touch(*failure);
    return *failure;
  }

  void touch(RecentFailure& failure) const {
    failure.line = sighting_.line;
    if (sighting_.pid != 0) failure.pid = sighting_.pid;
    if (sighting_.seconds) failure.milliseconds = std::llround(*sighting_.seconds * 1e3);
  }

  // One that the core or kernel line may be the cause of, if it is not a new one.
  RecentFailure& unexplained() {
    RecentFailure* last = latest_event();
    const bool fits = last != nullptr && !last->names_core_or_kernel() &&
                      is_within(*last, kCallChainSeconds) &&
                      (can_end_core_fault(last->result) || last->report_code == "EZ2001");
    return fits ? *last : announce();
  }

  void on_core_line() {
    RecentFailure* same = find([&](const RecentFailure& known) {
      return known.core == clue_.identity && (!sighting_.seconds || is_within(known, kAftermathSeconds));
    });
    RecentFailure& failure = same != nullptr ? *same : unexplained();
    failure.core = clue_.identity;
    if (!failure.device.empty()) clue_.device = failure.device;
    report(failure, EventKind::kCoreFault, "core " + clue_.identity);
  }

  void on_kernel_line() {
    const bool is_repeat = !sighting_.seconds || contains(sighting_.text, "GetError");
    RecentFailure* same = find([&](const RecentFailure& known) {
      return known.kernel == clue_.identity && (is_repeat || is_within(known, kAftermathSeconds));
    });
    RecentFailure* waiting = find([&](const RecentFailure& known) {
      return !known.core.empty() && known.kernel.empty() && is_within(known, kAftermathSeconds) &&
             (known.device.empty() || known.device == clue_.device);
    });
    if (waiting != nullptr && (same == nullptr || !is_repeat || !sighting_.seconds)) same = waiting;
    RecentFailure& failure = same != nullptr ? *same : unexplained();
    failure.kernel = clue_.identity;
    report(failure, EventKind::kCoreFault, "kernel " + clue_.identity);
  }

  void on_detail() {
    RecentFailure* last = latest_event();
    if (last != nullptr && last->names_core_or_kernel() && is_within(*last, kAftermathSeconds))
      report(*last, last->kind, "");
  }

  void on_linker() {
    RecentFailure* last = latest_event();
    // The linker complains of each section.
    const bool joins =
        last != nullptr && is_within(*last, kCallChainSeconds) &&
        (last->kind == EventKind::kCompileFailure ||
         (last->kind == EventKind::kRuntimeError && last->result.empty() && is_vague(last->report_code)));
    report(joins ? *last : announce(), EventKind::kCompileFailure, "linker");
  }

  // The text under a heading such as "EZ9999: Inner Error!".
  void on_message() {
    clue_.report_code = heading_ = announce().report_code;
    if (!heading_.empty()) on_code();
  }

  void on_code() {
    const std::string code(clue_.result.empty() ? clue_.report_code : clue_.result);
    if (RecentFailure* last = latest_event(); last != nullptr && continues(*last, code)) {
      // It may as well be the heading of the next failure, whose own lines will tell.
      if (!clue_.result.empty() || !is_vague(code)) report(*last, kind_of_code(code), "");
      if (clue_.result.empty() && code == "EZ9999" && clue_.is_heading && !sighting_.seconds)
        announce().report_code = code;
    } else if (clue_.is_python && can_end_core_fault(code)) {
      announce().result = code;
    } else if (clue_.result.empty() && (is_vague(code) || (code == "EZ2001" && clue_.is_heading)) &&
               (clue_.is_heading || contains(sighting_.text, "happen error") ||
                contains(sighting_.text, "exception"))) {
      if (code.ends_with("8888")) return;
      announce().report_code = code;
      set_awaits_message(clue_.is_heading, memory_);
    } else if (!code.ends_with("8888")) {
      RecentFailure& failure = announce();
      const EventKind kind = kind_of_code(code);
      failure.opening = digest();
      if (!failure.result.empty() && !is_vague(code)) failure.result.clear();
      report(failure, kind, kind == EventKind::kOutOfMemory ? "memory" : code);
    }
  }

  bool continues(const RecentFailure& last, const std::string& code) const {
    const bool is_result = !clue_.result.empty();
    const std::string& known = is_result ? last.result : last.report_code;
    const EventKind kind = kind_of_code(code);
    if (code == known && is_sticky(code))
      return last.names_core_or_kernel() || is_within(last, kAftermathSeconds);
    if (last.kind == EventKind::kCoreFault) {
      if (!is_within(last, kAftermathSeconds)) return false;
      if (clue_.is_python && !last.result.empty()) return false;
      return is_vague(code) || can_end_core_fault(code) || (is_result && known.empty() && is_sticky(code)) ||
             (kind == EventKind::kRuntimeError && is_within(last, kCallChainSeconds));
    }
    if (!is_within(last, kCallChainSeconds) || last.opening == digest()) return false;
    if (is_vague(code)) return true;
    if (!is_vague(known)) return code == known && (is_result || sighting_.seconds);
    return kind == last.kind || kind == EventKind::kRuntimeError || last.kind == EventKind::kRuntimeError;
  }

  std::string digest() const { return std::to_string(std::hash<std::string_view>()(sighting_.text)); }

  // Another log may have only some of a core fault's core line, kernel line and result: a console,
  // or the next file after a rotation. So the first part in a log looks for a fault that lacks it,
  // and later parts leave the key by which another log would know them.
  void tie_parts(Fault& fault, const std::string& key_of_line) const {
    if (clue_.type == Clue::Type::kCore || clue_.type == Clue::Type::kKernel) {
      fault.side = clue_.type == Clue::Type::kCore ? "core" : "kernel";
      fault.second_key = key_of_line;
    } else {
      fault.side = clue_.result.empty() ? "report" : "result";
      fault.second_key = clue_.result;
    }
    if (!fault.only_amends) fault.second_key = "core fault";
  }

  void report(RecentFailure& failure, EventKind kind, const std::string& key_if_new) {
    const bool is_new = failure.key.empty();
    if (is_new) failure.key = key_if_new;
    if (failure.kind == EventKind::kRuntimeError) failure.kind = kind;
    if (!clue_.device.empty()) failure.device = clue_.device;
    if (is_vague(failure.result) && !clue_.result.empty()) failure.result = clue_.result;
    if (is_vague(failure.report_code) && !clue_.report_code.empty()) failure.report_code = clue_.report_code;
    touch(failure);

    Fault fault{.kind = failure.kind,
                .code = failure.result.empty() && !failure.names_core_or_kernel() ? failure.report_code
                                                                                  : failure.result,
                .pid = failure.pid,
                .details = std::move(clue_.details),
                .device = failure.device,
                .device_is_renumbered_in_containers = true,
                .key = failure.key,
                .spans_logs = true,
                .only_amends = !is_new,
                .window_seconds = is_new ? kOtherLogSeconds : 3600,
                .joins_only_other_logs = is_new,
                .second_key_seconds = kOtherLogSeconds};
    if (failure.kind == EventKind::kCoreFault || can_end_core_fault(failure.result))
      tie_parts(fault, key_if_new);
    if (const ErrorCode* entry = find_error_code(fault.code)) fault.code_name = entry->name;
    fault.details["report_code"] = failure.report_code;
    fault.details["result"] = failure.result;
    if (const std::string chip(clue_.chip);
        fault.device.empty() && !chip.empty() && sink_.knows_device(chip)) {
      fault.device = chip;
      fault.device_is_renumbered_in_containers = false;
    }
    sink_.report(std::move(fault));
    if (is_new) std::rotate(failures_.data(), &failure, &failure + 1);
  }

  Clue clue_;
  const Sighting& sighting_;
  LogMemory& memory_;
  LogSink& sink_;
  std::vector<RecentFailure> failures_;
  std::string heading_;  // What clue_ points into, for a message under a heading.
};

}  // namespace

void track_fault(Clue clue, const Sighting& sighting, LogMemory& memory, LogSink& sink) {
  Tracker(std::move(clue), sighting, memory, sink).run();
}

}  // namespace npud::ascend
