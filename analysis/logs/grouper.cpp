#include "analysis/logs/grouper.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/logs/builtin_rules.h"
#include "analysis/logs/rule_matching.h"
#include "core/base/text.h"

namespace npud {
namespace {

constexpr size_t kMostOpenFailures = 64;
constexpr size_t kMostFacts = 40;
constexpr size_t kMostDigests = 12;
constexpr size_t kLongestFact = 300;

// Facts that have a place of their own in an event. The other public ones are its details.
constexpr auto kEventsOwnFacts = std::to_array<std::string_view>(
    {"code", "code_name", "device", "host", "likely_device", "logical_device", "pid"});

DeviceHint device_in(const Details& facts) {
  if (facts.contains("logical_device")) return {facts.at("logical_device"), true};
  if (facts.contains("device")) return {facts.at("device")};
  return {.name = fact_of(facts, "likely_device"), .is_guess = true};
}

void add_line(OpenFailure& failure, const MatchedLine& line, const Joining& joining) {
  for (const auto& [name, value] : line.facts) {
    const bool is_kept_out = joining.link != nullptr && std::ranges::count(joining.link->without, name) > 0;
    if (!is_kept_out && name != "text" && failure.facts.size() < kMostFacts)
      failure.facts.try_emplace(name, printable(value, kLongestFact));
  }
  if (line.rule.makes_event() && !std::exchange(failure.is_event, true)) failure.digests.clear();
  if (failure.is_event && failure.kind == EventKind::kRuntimeError) failure.kind = line.kind;
  if (failure.digests.size() < kMostDigests) failure.digests.push_back(line.digest);
  failure.see(line.rule.id);
  failure.see(std::string(line.header.form));
  if (joining.link != nullptr && joining.link->repeats == Link::Repeats::kOnce)
    failure.see(joining.link_name);
  failure.last_rule = line.rule.id;
  failure.line = line.record.number;
  failure.written_seconds = line.record.written_seconds;
  if (line.header.seconds) failure.seconds = line.header.seconds;
}

}  // namespace

Grouper::Grouper(const RuleBook& book, LogStream& stream, LogSink& sink)
    : book_(book),
      stream_(stream),
      sink_(sink),
      in_kernel_(stream.is_kernel),
      has_custom_rules_(!book.rules_of(0).rules.empty()) {
  const LogOrigin& origin = stream.origin;
  for (size_t i = 1; i < book.vendors().size(); ++i) {
    const CollectorSpec& spec = *book.vendors()[i].spec;
    if ((origin.format.empty() || origin.format == spec.name) && !origin.ignored_by.contains(spec.name))
      readers_.emplace_back(i, in_kernel_ ? spec.logs.read_kernel_header : spec.logs.read_header);
  }
  std::erase_if(stream.open_failures,
                [&](const OpenFailure& failure) { return stream.lines > failure.forgotten_after_line; });
}

Grouper::Outcome Grouper::read(const LogLine& line) {
  const auto plain = [&] {
    return LineHeader{.form = kPlainForm, .message = line.text, .seconds = line.seconds};
  };
  Outcome outcome;
  if (LineHeader header{.seconds = line.seconds}; read_header(line, header)) {
    const bool may_matter =
        !header.form.empty() && (header.may_start_failure || !stream_.open_failures.empty());
    outcome = {book_.vendors()[vendor_].spec, may_matter ? apply_first_rule(line, header) : nullptr};
  } else if (book_.may_match_plain(line.text, in_kernel_)) {
    for (size_t i = 0; i < readers_.size() && outcome.rule == nullptr; ++i) {
      vendor_ = readers_[i].first;
      const bool has_open = std::ranges::count(stream_.open_failures, vendor(), &OpenFailure::vendor) > 0;
      if (!has_open && !is_worth_trying(*book_.vendors()[vendor_].spec, line.text, in_kernel_)) continue;
      if (const Rule* rule = apply_first_rule(line, plain())) outcome = {book_.vendors()[vendor_].spec, rule};
    }
  }
  // A broad rule of the user's must not hide what a vendor's knows.
  if (has_custom_rules_ && (outcome.rule == nullptr || !outcome.rule->makes_event())) {
    vendor_ = 0;
    if (const Rule* rule = apply_first_rule(line, plain())) outcome.rule = rule;
  }
  return outcome;
}

bool Grouper::read_header(const LogLine& line, LineHeader& header) {
  size_t& likely = stream_.likely_reader;
  for (size_t tried = 0; tried < readers_.size(); ++tried, ++likely) {
    if (likely >= readers_.size()) likely = 0;
    const auto [vendor, reader] = readers_[likely];
    vendor_ = vendor;
    if (reader != nullptr && reader(line, header, *this)) return true;
  }
  return false;
}

const Rule* Grouper::apply_first_rule(const LogLine& line, const LineHeader& header) {
  const RuleSet& set = book_.rules_of(vendor_);
  const bool has_open = std::ranges::count(stream_.open_failures, vendor(), &OpenFailure::vendor) > 0;
  for (const Rule& rule : set.rules) {
    if (rule.in_kernel != in_kernel_ || !(has_open || rule.stands_alone())) continue;
    auto matched = match_rule(rule, set, line, header);
    if (!matched) continue;
    const Joining joining = find_failure(*matched, set, stream_.open_failures);
    if (joining.failure == nullptr && !rule.stands_alone()) continue;

    if (rule.counts_as) count_line(rule.counts_as->first, rule.counts_as->second);
    if (rule.role != Rule::Role::kNotice) apply(*matched, set, joining);
    for (const EventKind kind : rule.recovers) sink_.recovered(vendor(), device_in(matched->facts), kind);
    std::erase_if(stream_.open_failures, [&](const OpenFailure& failure) {
      return failure.vendor == rule.vendor && failure.has_any(rule.forgets);
    });
    return &rule;
  }
  return nullptr;
}

OpenFailure Grouper::start_failure(const MatchedLine& line, const Joining& joining) const {
  OpenFailure failure{.vendor = vendor(),
                      .key = key_prefix(vendor(), stream_.id) + std::to_string(line.record.number)};
  if (joining.failure != nullptr) joining.failure->see(line.rule.id);
  return failure;
}

void Grouper::apply(MatchedLine& line, const RuleSet& set, const Joining& joining) {
  if (joining.failure != nullptr) complete_facts(line, set, joining.failure->facts);
  std::optional<OpenFailure> started;
  if (joining.failure == nullptr || joining.link->is_own_event) started = start_failure(line, joining);
  OpenFailure& failure = started ? *started : *joining.failure;
  const bool was_event = failure.is_event;
  add_line(failure, line, joining);
  failure.forgotten_after_line = line.record.number + set.lines_remembered;

  if (failure.is_event) {
    Fault fault = fault_of(line, failure);
    fault.is_new = !was_event;
    if (started && !line.rule.is_followed && fault.copy_key.empty() && fault.pair_key.empty())
      fault.key.clear();
    sink_.report(fault);
  }
  if (!started || !line.rule.is_followed) return;
  std::vector<OpenFailure>& open = stream_.open_failures;
  if (open.size() >= kMostOpenFailures) open.erase(std::ranges::min_element(open, {}, &OpenFailure::line));
  open.push_back(std::move(*started));
}

Fault Grouper::fault_of(const MatchedLine& line, const OpenFailure& failure) const {
  const Rule& rule = line.rule;
  const LogLine& record = line.record;
  const Details& facts = failure.facts;
  const auto first_of = [&](const char* name, const char* other) -> const std::string& {
    return fact_of(facts, facts.contains(name) ? name : other);
  };
  const auto shared = [&](const std::string& key) {
    const std::string scope = stream_.origin.owner ? std::to_string(*stream_.origin.owner) : stream_.id;
    return key.empty() ? key : fmt::format("{} {} {}", vendor(), scope, printable(key, 200));
  };
  Fault fault{.vendor = vendor(),
              .kind = failure.kind,
              .code = fact_of(facts, "code"),
              .code_name = fact_of(facts, "code_name"),
              .message = line.facts.contains("text") ? line.facts.at("text") : std::string(record.text),
              .device = device_in(facts),
              .pid = numbered(fact_of(facts, "pid"), "").value_or(0),
              .host = first_of("host", "_host"),
              .rank = numbered(first_of("rank", "_rank"), ""),
              .key = failure.key,
              .copy_key = shared(fill(rule.copies.key, line.facts, facts)),
              .copy_seconds = rule.copies.seconds,
              .at = rule.copies.by_logs_clock ? failure.seconds.value_or(0) : record.written_seconds,
              .pair_key = shared(fill(rule.pairs.key, facts)),
              .side = fill(rule.pairs.side, line.facts, {{"form", std::string(line.header.form)}}),
              .pair_seconds = rule.pairs.seconds,
              .health = rule.health,
              .health_seconds = rule.health_seconds};
  if (fault.host.empty()) fault.host = record.host;
  if (!fault.rank) fault.rank = record.rank;
  for (const auto& fact : facts) {
    if (!fact.first.starts_with('_') && std::ranges::count(kEventsOwnFacts, fact.first) == 0)
      fault.details.insert(fact);
  }
  return fault;
}

void Grouper::count_line(std::string_view component, LogLevel level) {
  sink_.count_line(vendor(), component, level);
}

bool Grouper::knows_device(const std::string& device) const {
  return sink_.knows_device(vendor(), device);
}

}  // namespace npud
