#include "analysis/logs/builtin_rules.h"

#include <malloc.h>

#include <mutex>

#include "analysis/logs/rule_file.h"

namespace npud {
namespace {

// By the address of their text.
struct ParsedRules {
  std::mutex mutex;
  std::map<const char*, RuleSet> whole;
  std::map<const char*, std::vector<Rule>> outlines;
};

ParsedRules& parsed_rules() {
  static auto* const parsed = new ParsedRules;  // Never freed: a reader that hangs outlives main.
  return *parsed;
}

RuleSet parse_builtin(const CollectorSpec& vendor) {
  auto set = vendor.logs.has_rules() ? parse_vendors_rules(vendor.logs.yaml, vendor.name) : RuleSet();
  if (!set) throw std::logic_error(set.error().message);
  return std::move(*set);
}

}  // namespace

const RuleSet& builtin_rules(const CollectorSpec& vendor) {
  ParsedRules& parsed = parsed_rules();
  const std::lock_guard lock(parsed.mutex);
  const char* key = vendor.logs.yaml.data();
  if (!parsed.whole.contains(key)) parsed.whole.emplace(key, parse_builtin(vendor));
  return parsed.whole.at(key);
}

const std::vector<Rule>& plain_outlines(const CollectorSpec& vendor) {
  ParsedRules& parsed = parsed_rules();
  const std::lock_guard lock(parsed.mutex);
  const auto [outlines, is_new] = parsed.outlines.try_emplace(vendor.logs.yaml.data());
  if (!is_new) return outlines->second;
  for (const RuleSet set = parse_builtin(vendor); const Rule& rule : set.rules) {
    if (takes_plain_lines(rule))
      outlines->second.push_back({.in_kernel = rule.in_kernel,
                                  .role = rule.role,
                                  .match = rule.match,
                                  .plain_needs = rule.plain_needs});
  }
  ::malloc_trim(0);  // Or the heap keeps what the parse took.
  return outlines->second;
}

bool is_worth_trying(const CollectorSpec& vendor, std::string_view plain_line, bool in_kernel) {
  {
    ParsedRules& parsed = parsed_rules();
    const std::lock_guard lock(parsed.mutex);
    if (parsed.whole.contains(vendor.logs.yaml.data())) return true;
  }
  return std::ranges::any_of(plain_outlines(vendor), [&](const Rule& rule) {
    return rule.in_kernel == in_kernel && rule.stands_alone() &&
           (rule.plain_needs.empty() || any_may_match(rule.plain_needs, plain_line)) &&
           search_any(rule.match, plain_line);
  });
}

}  // namespace npud
