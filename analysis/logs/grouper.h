#pragma once

#include "analysis/logs/fault.h"
#include "analysis/logs/log_stream.h"
#include "analysis/logs/rule_book.h"

namespace npud {

// Takes what a Grouper finds. By default it knows no device, and drops everything.
class LogSink {
 public:
  virtual ~LogSink() = default;

  virtual void count_line(const std::string& /*vendor*/, std::string_view /*component*/, LogLevel /*level*/) {
  }
  virtual bool knows_device(const std::string& /*vendor*/, const std::string& /*device*/) const {
    return false;
  }
  virtual void report(const Fault& /*fault*/) {}
  // Ends the effect on health of this device's faults of that kind.
  virtual void recovered(const std::string& /*vendor*/, const DeviceHint& /*device*/, EventKind /*kind*/) {}
};

// Turns the lines of one log into failures, for every vendor. All that it remembers is in the stream, so
// one can be made for each portion of a log.
class Grouper : private HeaderContext {
 public:
  struct Outcome {
    const CollectorSpec* vendor = nullptr;  // Whose line it is.
    const Rule* rule = nullptr;
  };

  Grouper(const RuleBook& book, LogStream& stream, LogSink& sink);

  Outcome read(const LogLine& line);

 private:
  bool read_header(const LogLine& line, LineHeader& header);
  const Rule* apply_first_rule(const LogLine& line, const LineHeader& header);
  void apply(MatchedLine& line, const RuleSet& set, const Joining& joining);
  OpenFailure start_failure(const MatchedLine& line, const Joining& joining) const;
  Fault fault_of(const MatchedLine& line, const OpenFailure& failure) const;
  const std::string& vendor() const { return book_.vendors()[vendor_].name; }

  void count_line(std::string_view component, LogLevel level) override;
  bool knows_device(const std::string& device) const override;

  const RuleBook& book_;
  LogStream& stream_;
  LogSink& sink_;
  const bool in_kernel_;
  const bool has_custom_rules_;
  std::vector<std::pair<size_t, HeaderReader>> readers_;  // Of the vendors that read this log.
  size_t vendor_ = 0;
};

}  // namespace npud
