#pragma once

#include <cmath>

#include "core/base/text.h"
#include "core/model/log_rules.h"

namespace npud::vivante {

// Something under way in the kernel log, such as a dump, kept in the log's memory. It lapses by the
// kernel's clock, because the line that ends it may be lost.
class Episode {
 public:
  Episode(std::string name, double seconds, const LogLine& line, LogMemory& memory)
      : name_(std::move(name)), seconds_(seconds), line_(line), memory_(memory) {}

  bool is_open() const {
    const auto since = parse_number(field(0));
    return since && std::abs(line_.seconds.value_or(0) - *since) <= seconds_;
  }
  std::string note() const { return is_open() ? field(2) : ""; }

  void open(const std::string& note = "") {
    memory_[name_] =
        join({std::to_string(line_.seconds.value_or(0)), std::to_string(line_.number), note}, "|");
  }
  void set_note(const std::string& note) { memory_[name_] = join({field(0), field(1), note}, "|"); }
  void close() { memory_.erase(name_); }

  // For a fault that writes each kind of line once: a repeat starts the next fault.
  void add_part(char part) {
    if (!is_open() || note().find(part) != std::string::npos) open();
    set_note(note() + part);
  }

  // All faults of one episode are one event.
  Fault fault(EventKind kind) const {
    return {.kind = kind, .key = name_ + " " + field(1), .window_seconds = seconds_};
  }

 private:
  std::string field(size_t index) const {
    const auto entry = memory_.find(name_);
    if (entry == memory_.end()) return "";
    const auto fields = split(entry->second, '|');
    return index < fields.size() ? std::string(fields[index]) : "";
  }

  std::string name_;
  double seconds_;
  const LogLine& line_;
  LogMemory& memory_;
};

}  // namespace npud::vivante
