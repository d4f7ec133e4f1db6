#include "analysis/logs/rule_book.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "analysis/logs/builtin_rules.h"
#include "analysis/logs/literal_filter.h"
#include "core/base/setting.h"
#include "core/base/text.h"

namespace npud {
namespace {

// What a line without a header must hold for any rule to match.
class PlainFilter {
 public:
  void add(const Rule& rule) {
    if (!takes_plain_lines(rule)) return;
    const auto has_literal = [](const Pattern& pattern) {
      return pattern.longest_literal().size() >= LiteralFilter::kShortest;
    };
    const bool by_need = !rule.plain_needs.empty() && std::ranges::all_of(rule.plain_needs, has_literal);
    for (const Pattern& pattern : by_need ? rule.plain_needs : rule.match) {
      if (has_literal(pattern)) {
        literals_.add(pattern.longest_literal());
      } else {
        others_.push_back(pattern);
      }
    }
  }

  bool passes(std::string_view text) const { return literals_.any_in(text) || any_may_match(others_, text); }

 private:
  LiteralFilter literals_;
  Patterns others_;
};

void check_references(const Rule& rule, const RuleSet& set, Mistakes& mistakes) {
  std::vector<std::string> ids;
  std::vector<std::string> labels{"event", std::string(kPlainForm)};
  labels.insert(labels.end(), kEventKindNames.begin(), kEventKindNames.end());
  for (const Rule& any : set.rules) {
    ids.push_back(any.id);
    labels.push_back(any.id);
    labels.insert(labels.end(), any.line.forms.begin(), any.line.forms.end());
  }
  const auto check = [&](const Labels& used, const std::vector<std::string>& known) {
    for (const std::string& label : used) {
      if (std::ranges::any_of(known, [&](const std::string& name) { return label_fits(label, name); }))
        continue;
      mistakes.lines.push_back(rule.origin + ": no rule of the vendor " + rule.vendor + " has the id \"" +
                               printable(label, 64) + "\"; " + suggest(label, ids));
    }
  };
  check(rule.explains, ids);
  check(rule.forgets, ids);
  for (const Link& link : rule.follows) {
    check(link.last, ids);
    check(link.after, labels);
    check(link.not_after, labels);
  }
}

}  // namespace

std::optional<Explanation> explain(const CollectorSpec& vendor, std::string_view code) {
  return builtin_rules(vendor).codes.explain(code);
}

struct RuleBook::Lazy {
  std::array<std::once_flag, 2> is_made;
  std::array<PlainFilter, 2> filters;  // Outside the kernel log, and in it.
};

RuleBook::RuleBook(const Registry& registry) : lazy_(std::make_shared<Lazy>()) {
  vendors_.push_back({kCustomVendor});
  changed_[0];
  for (const CollectorSpec& spec : registry) {
    if (spec.logs.has_rules()) vendors_.push_back({spec.name, &spec});
  }
}

Result<std::shared_ptr<const RuleBook>> RuleBook::with_users_rules(const Registry& registry,
                                                                   std::vector<Rule> rules) {
  const auto book = std::make_shared<RuleBook>(registry);
  std::vector<std::string> names;
  std::map<std::string, size_t> vendor_of_id;
  for (size_t i = 0; i < book->vendors_.size(); ++i) {
    names.push_back(book->vendors_[i].name);
    for (const Rule& rule : book->rules_of(i).rules) vendor_of_id[rule.id] = i;
  }
  Mistakes mistakes{"rules.d"};
  std::set<std::string> ids;
  std::map<size_t, ptrdiff_t> added;
  for (Rule& rule : rules) {
    const auto replaced = vendor_of_id.find(rule.id);
    if (rule.vendor.empty()) rule.vendor = names[replaced == vendor_of_id.end() ? 0 : replaced->second];
    const auto vendor =
        static_cast<size_t>(std::ranges::find(names, lower_case(rule.vendor)) - names.begin());
    if (vendor == names.size()) {
      mistakes.lines.push_back(rule.origin + ": unknown vendor; " + suggest(rule.vendor, names));
    } else if (!ids.insert(rule.id).second) {
      mistakes.lines.push_back(rule.origin + ": an earlier rule has the id \"" + rule.id + "\" too");
    } else if (replaced != vendor_of_id.end() && replaced->second != vendor) {
      mistakes.lines.push_back(rule.origin + ": this id is of a rule of the vendor " +
                               names[replaced->second]);
    } else {
      rule.vendor = names[vendor];
      if (!rule.message.empty()) rule.set.emplace_back("meaning", Templates{rule.message});
      std::vector<Rule>& list =
          book->changed_.try_emplace(vendor, book->rules_of(vendor)).first->second.rules;
      const auto same = std::ranges::find(list, rule.id, &Rule::id);
      list.insert(same == list.end() ? list.begin() + added[vendor]++ : list.erase(same), std::move(rule));
    }
  }
  for (auto& [vendor, set] : book->changed_) {
    set.link();
    for (const Rule& rule : set.rules) check_references(rule, set, mistakes);
  }
  if (auto error = mistakes.as_error()) return *error;
  return std::shared_ptr<const RuleBook>(book);
}

const RuleSet& RuleBook::rules_of(size_t vendor) const {
  const auto changed = changed_.find(vendor);
  return changed != changed_.end() ? changed->second : builtin_rules(*vendors_[vendor].spec);
}

bool RuleBook::may_match_plain(std::string_view text, bool in_kernel) const {
  PlainFilter& filter = lazy_->filters.at(in_kernel ? 1 : 0);
  std::call_once(lazy_->is_made.at(in_kernel ? 1 : 0), [&] {
    for (size_t i = 1; i < vendors_.size(); ++i) {
      // This spares the parsing of those that have no rule for the kernel log.
      if (in_kernel && !contains(vendors_[i].spec->logs.yaml, "in: kernel") && !changed_.contains(i))
        continue;
      for (const Rule& rule : changed_.contains(i) ? rules_of(i).rules : plain_outlines(*vendors_[i].spec)) {
        if (rule.in_kernel == in_kernel) filter.add(rule);
      }
    }
  });
  return filter.passes(text);
}

}  // namespace npud
