#include "config/user_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "analysis/logs/rule_examples.h"
#include "analysis/logs/rule_file.h"
#include "core/base/setting.h"
#include "core/base/text.h"

namespace npud {
namespace {

constexpr size_t kMostRuleFiles = 64;
constexpr size_t kMostUserRules = 256;

Result<std::set<std::string>> list_rule_files(const std::string& folder) {
  std::set<std::string> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = lower_case(entry->path().filename().string());
    // Editors and Kubernetes keep their own files under a dot.
    if (!name.starts_with('.') && (name.ends_with(".yaml") || name.ends_with(".yml")))
      files.insert(entry->path());
  }
  if (error && error != std::errc::no_such_file_or_directory) return system_error(folder, error.value());
  if (files.size() > kMostRuleFiles)
    return Error{ErrorKind::kLimit, fmt::format("{}: expected at most {} files, found {}", folder,
                                                kMostRuleFiles, files.size())};
  return files;
}

}  // namespace

Result<UserRules> load_user_rules(const std::string& folder, const Registry& registry) {
  const auto files = list_rule_files(folder);
  if (!files) return files.error();
  Mistakes mistakes{folder};
  std::vector<Rule> rules;
  for (const std::string& file : *files) {
    const auto text = read_document_file(file);
    auto parsed = text ? parse_users_rules(*text, file) : text.error();
    if (!parsed) {
      mistakes.lines.push_back(parsed.error().message);
      continue;
    }
    std::ranges::move(*parsed, std::back_inserter(rules));
    if (rules.size() > kMostUserRules) {
      return Error{ErrorKind::kLimit, fmt::format("{}: expected at most {} rules in all",
                                                  rules[kMostUserRules].origin, kMostUserRules)};
    }
  }
  if (auto error = mistakes.as_error()) return *error;
  if (rules.empty()) return UserRules{};

  const auto book = RuleBook::with_users_rules(registry, rules);
  if (!book) return book.error();
  for (const Rule& rule : rules)
    std::ranges::move(check_examples(rule, **book), std::back_inserter(mistakes.lines));
  if (auto error = mistakes.as_error()) return *error;
  return UserRules{*book, rules.size(), folder};
}

}  // namespace npud
