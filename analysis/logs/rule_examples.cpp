#include "analysis/logs/rule_examples.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/logs/grouper.h"
#include "core/base/text.h"

namespace npud {
namespace {

class ExampleMachine : public LogSink {
 public:
  explicit ExampleMachine(const Rule& rule) : rule_(rule) {}

  bool knows_device(const std::string& /*vendor*/, const std::string& device) const override {
    return std::ranges::count(rule_.example_devices, device) > 0;
  }

 private:
  const Rule& rule_;
};

}  // namespace

std::vector<std::string> check_examples(const Rule& rule, const RuleBook& book) {
  std::vector<std::string> mistakes;
  for (size_t i = 0; i < rule.examples.size(); ++i) {
    LogStream stream{.is_kernel = rule.in_kernel};
    ExampleMachine machine(rule);
    Grouper grouper(book, stream, machine);
    std::vector<std::string> taken_by;
    for (const std::string_view raw : split_lines(rule.examples[i])) {
      const auto text = stream.cleaner.clean(raw);
      const Rule* taker = text ? grouper.read({.text = *text, .number = ++stream.lines}).rule : nullptr;
      if (taker != nullptr) taken_by.push_back(taker->id);
    }
    if (std::ranges::count(taken_by, rule.id) > 0) continue;
    mistakes.push_back(fmt::format("{}: the rule {} does not match its example {}{}", rule.origin, rule.id, i + 1,
                                   taken_by.empty() ? "" : ", which goes to " + join(taken_by, ", ")));
  }
  return mistakes;
}

}  // namespace npud
