#include "analysis/logs/open_failure.h"

#include <algorithm>
#include <cmath>

namespace npud {
namespace {

constexpr double kDaySeconds = 24 * 3600;

bool is_near(const OpenFailure& failure, const MatchedLine& line, const Window& window) {
  if (std::abs(line.record.written_seconds - failure.written_seconds) > *window.pause_seconds) return false;
  if (!failure.seconds || !line.header.seconds) return line.record.number - failure.line <= *window.lines;
  const double apart = std::abs(*line.header.seconds - *failure.seconds);
  // Some clocks have only the time of day.
  const bool may_wrap = *line.header.seconds < *failure.seconds && *failure.seconds < kDaySeconds;
  return (may_wrap ? std::min(apart, kDaySeconds - apart) : apart) <= *window.seconds;
}

bool agrees_on(const std::string& name, const OpenFailure& failure, const MatchedLine& line) {
  if (name == "kind")
    return line.kind == failure.kind || line.kind == EventKind::kRuntimeError ||
           failure.kind == EventKind::kRuntimeError;
  const std::string& known = fact_of(failure.facts, name);
  const std::string& said = fact_of(line.facts, name);
  return known.empty() || said.empty() || known == said;
}

bool is_tried(const OpenFailure& failure, const MatchedLine& line, const Link& link, const RuleSet& set) {
  return failure.vendor == line.rule.vendor && is_near(failure, line, link.within) &&
         ((link.tries_only_newest && failure.is_event) || failure.has_any(link.after)) &&
         std::ranges::all_of(set.writer,
                             [&](const std::string& name) { return agrees_on(name, failure, line); });
}

bool is_alike(const OpenFailure& failure, const MatchedLine& line, const Link& link) {
  const auto agrees = [&](const std::string& name) { return agrees_on(name, failure, line); };
  const auto is_known = [&](const std::string& name) { return failure.facts.contains(name); };
  const auto is_same = [&](const std::string& name) {
    return is_known(name) && line.facts.contains(name) && agrees(name);
  };
  return failure.has_any(link.after) && !failure.has_any(link.not_after) &&
         std::ranges::all_of(link.agrees, agrees) && std::ranges::all_of(link.same, is_same) &&
         std::ranges::none_of(link.lacks, is_known);
}

// Otherwise the line is the start of the next failure.
bool has_room(const OpenFailure& failure, const MatchedLine& line, const Joining& way) {
  if (!way.link->last.empty() && !any_label_fits(way.link->last, failure.last_rule)) return false;
  switch (way.link->repeats) {
    case Link::Repeats::kNever: return std::ranges::count(failure.seen, line.rule.id) == 0;
    case Link::Repeats::kOnce: return std::ranges::count(failure.seen, way.link_name) == 0;
    case Link::Repeats::kWithNewText: return std::ranges::count(failure.digests, line.digest) == 0;
    case Link::Repeats::kUnlessFirst:
      return failure.digests.empty() || failure.digests.front() != line.digest;
    case Link::Repeats::kAlways: break;
  }
  return true;
}

}  // namespace

bool OpenFailure::has_any(const Labels& labels) const {
  const auto is_named = [&](std::string_view name) { return any_label_fits(labels, name); };
  return std::ranges::any_of(seen, is_named) || (is_event && (is_named("event") || is_named(name_of(kind))));
}

void OpenFailure::see(const std::string& label) {
  if (std::ranges::count(seen, label) == 0) seen.push_back(label);
}

bool MatchedLine::meets(const LineCondition& condition) const {
  return (condition.forms.empty() || std::ranges::count(condition.forms, header.form) > 0) &&
         (condition.codes.empty() || search_any(condition.codes, fact_of(facts, "code"))) &&
         (condition.when.empty() || search_any(condition.when, header.message)) &&
         !search_any(condition.unless, header.message);
}

Joining find_failure(const MatchedLine& line, const RuleSet& set, std::vector<OpenFailure>& failures) {
  for (size_t i = 0; i < line.rule.links.size() && !failures.empty(); ++i) {
    const Link& link = line.rule.links[i];
    if (!line.meets(link.line)) continue;
    const auto fits = [&](const OpenFailure& failure) {
      return is_tried(failure, line, link, set) && (link.tries_only_newest || is_alike(failure, line, link));
    };
    Joining way{.link = &link, .link_name = "link " + std::to_string(i)};
    if (link.takes_oldest) {
      if (const auto oldest = std::ranges::find_if(failures, fits); oldest != failures.end())
        way.failure = &*oldest;
    } else if (const auto newest = std::find_if(failures.rbegin(), failures.rend(), fits);
               newest != failures.rend()) {
      way.failure = &*newest;
    }
    if (way.failure != nullptr && is_alike(*way.failure, line, link) && has_room(*way.failure, line, way))
      return way;
  }
  return {};
}

}  // namespace npud
