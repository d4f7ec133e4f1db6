#include "analysis/logs/rule_matching.h"

#include <algorithm>

namespace npud {
namespace {

// FNV-1a, since a stored digest must mean the same to the next build.
uint32_t digest_of(std::string_view text, bool without_numbers) {
  uint32_t hash = 2166136261U;
  for (const unsigned char c : text) {
    if (!without_numbers || std::isxdigit(c) == 0) hash = (hash ^ c) * 16777619U;
  }
  return hash;
}

// Returns whether the table has the line's code.
bool look_up_code(MatchedLine& line, const CodeTable& table) {
  Details& facts = line.facts;
  const ErrorCode* entry = table.find(fact_of(facts, "code"));
  if (entry != nullptr && entry->family.empty()) facts["code"] = entry->code;
  if (entry == nullptr && facts.contains("code")) entry = table.find(fact_of(facts, "code_name"));
  if (entry == nullptr) return false;
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) facts.try_emplace(name, value);
  };
  add("code_name", fill({entry->name}, facts));
  add("_same_as", entry->same_as);
  if (entry->family.empty()) add("_next", entry->next_step);
  line.kind = line.rule.kind.value_or(entry->kind);
  return true;
}

bool set_facts(MatchedLine& line, const RuleSet& set, const Details& earlier) {
  const auto add = [&](const std::string& name, const Templates& templates) {
    if (line.facts.contains(name)) return;
    if (std::string value = fill(templates, line.facts, earlier); !value.empty())
      line.facts[name] = std::move(value);
  };
  const bool had_code = line.facts.contains("code");
  bool is_listed = had_code && look_up_code(line, set.codes);
  for (const auto& [name, templates] : line.rule.set) add(name, templates);
  if (!had_code) is_listed = look_up_code(line, set.codes);
  add("fix", line.rule.fix);
  return is_listed;
}

}  // namespace

std::optional<MatchedLine> match_rule(const Rule& rule, const RuleSet& set, const LogLine& record,
                                      const LineHeader& header) {
  const std::string_view text = header.message;
  const std::vector<std::string>& forms = rule.line.forms;
  if (forms.empty() ? !header.may_start_failure : std::ranges::count(forms, header.form) == 0)
    return std::nullopt;
  const bool needs_more = header.form == kPlainForm && !rule.plain_needs.empty();
  if (needs_more && !any_may_match(rule.plain_needs, text)) return std::nullopt;

  MatchedLine line{
      .rule = rule, .record = record, .header = header, .kind = rule.kind.value_or(EventKind::kRuntimeError)};
  const auto start = search_any(rule.match, text, &line.facts);
  if (!start || search_any(rule.unless_before, text.substr(0, *start)) ||
      (needs_more && !search_any(rule.plain_needs, text)))
    return std::nullopt;
  for (const Pattern& pattern : rule.capture) pattern.search(text, &line.facts);
  line.facts.insert(header.facts.begin(), header.facts.end());
  add_launchers_facts(record.text, line.facts);
  std::erase_if(line.facts, [](const auto& fact) { return fact.second.empty(); });

  const bool is_listed = set_facts(line, set, {});
  if ((rule.needs_listed_code && !is_listed) || !line.meets(rule.line)) return std::nullopt;
  line.digest = digest_of(text, rule.numbers_vary);
  return line;
}

void complete_facts(MatchedLine& line, const RuleSet& set, const Details& earlier) {
  set_facts(line, set, earlier);
}

}  // namespace npud
