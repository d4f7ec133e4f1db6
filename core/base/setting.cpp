#include "core/base/setting.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "core/base/text.h"

namespace npud {
namespace {

constexpr size_t kMostMistakesShown = 20;
constexpr int64_t kLargestCount = 1'000'000;

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + size_t{c != to[i - 1]}});
      diagonal = std::exchange(row[i], best);
    }
  }
  return row.back();
}

// Any local user can read a mistake in status.
bool looks_secret(std::string_view text) {
  return std::ranges::any_of(std::array{"$2a$", "$2b$", "$2y$", "-----BEGIN"},
                             [&](const char* mark) { return contains(text, mark); });
}

std::string describe(const DocumentNode& node) {
  switch (node.type) {
    case DocumentNode::Type::kScalar:
      return looks_secret(node.text) ? "a password hash or PEM text" : "\"" + printable(node.text, 60) + "\"";
    case DocumentNode::Type::kList: return "a list";
    case DocumentNode::Type::kMap: return "keys";
    case DocumentNode::Type::kNull: break;
  }
  return "nothing";
}

}  // namespace

std::string suggest(std::string_view word, const std::vector<std::string>& choices) {
  if (choices.empty()) return "none is expected here";
  const std::string typed = lower_case(word.substr(0, 64));
  const auto distance = [&](const std::string& choice) {
    const bool is_part = typed.size() >= 4 && (contains(choice, typed) || typed.starts_with(choice));
    return std::min(edit_distance(typed, choice), is_part ? size_t{2} : SIZE_MAX);
  };
  const std::string& nearest = *std::ranges::min_element(choices, {}, distance);
  if (distance(nearest) <= std::max<size_t>(2, nearest.size() / 3)) {
    return fmt::format("did you mean \"{}\"?", nearest);
  }
  return "expected one of: " + join(choices, ", ");
}

MaybeError Mistakes::as_error() const {
  if (lines.empty()) return std::nullopt;
  std::vector<std::string> shown = lines;
  if (shown.size() > kMostMistakesShown) {
    shown.resize(kMostMistakesShown);
    shown.push_back(fmt::format("{}: and {} more", file, lines.size() - kMostMistakesShown));
  }
  return Error{ErrorKind::kParse, join(shown, "\n")};
}

void Setting::read_keys(const std::vector<Key>& keys) const {
  std::vector<std::string> names;
  std::ranges::transform(keys, std::back_inserter(names), &Key::name);
  if (node_.type == DocumentNode::Type::kNull) return;
  if (node_.type != DocumentNode::Type::kMap)
    return expected("`key: value` lines (" + join(names, ", ") + ")");

  std::set<std::string> seen;
  for (const auto& [name, setting] : entries()) {
    const auto key = std::ranges::find(keys, name, &Key::name);
    if (key == keys.end()) {
      setting.complain("unknown key; " + suggest(name, names));
    } else if (!seen.insert(name).second) {
      setting.complain("expected this key once, found it again");
    } else {
      key->read(setting);
    }
  }
}

std::vector<std::pair<std::string, Setting>> Setting::entries() const {
  std::vector<std::pair<std::string, Setting>> result;
  result.reserve(node_.children.size());
  for (const DocumentNode& child : node_.children) {
    const std::string path = (path_.empty() ? "" : path_ + ".") + printable(child.key, 60);
    result.emplace_back(child.key, Setting(child, path, mistakes_));
  }
  return result;
}

std::vector<Setting> Setting::items() const {
  if (node_.type == DocumentNode::Type::kNull) return {};
  if (node_.type != DocumentNode::Type::kList) return {*this};
  std::vector<Setting> result;
  result.reserve(node_.children.size());
  for (const DocumentNode& child : node_.children) {
    result.emplace_back(child, fmt::format("{}[{}]", path_, result.size()), mistakes_);
  }
  return result;
}

std::optional<std::string> Setting::text(std::string_view what) const {
  if (is_scalar() && !node_.text.empty() && node_.text.find('\0') == std::string::npos) return node_.text;
  expected(what);
  return std::nullopt;
}

std::optional<bool> Setting::flag(std::string_view what) const {
  const std::string word = lower_case(trim(node_.text));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  expected(what);
  return std::nullopt;
}

std::optional<int64_t> Setting::count() const {
  const auto value = parse_integer(node_.text);
  if (value >= 0 && value <= kLargestCount) return value;
  expected("a whole number from 0 to 1000000");
  return std::nullopt;
}

std::optional<Duration> Setting::duration() const {
  const auto value = parse_duration(node_.text);
  if (value >= std::chrono::milliseconds(1) && value <= std::chrono::hours(24 * 7)) return value;
  if (value) {
    expected("a duration from 1ms to 7d");
  } else if (parse_number(node_.text) > 0) {
    expected(fmt::format("a duration with a unit, such as {0}s or {0}ms", printable(trim(node_.text), 20)));
  } else {
    expected("a duration such as 500ms, 5s or 1m");
  }
  return std::nullopt;
}

std::optional<std::string> Setting::absolute_path() const {
  if (node_.text.starts_with('/')) return text("an absolute path");
  expected("an absolute path");
  return std::nullopt;
}

void Setting::expected(std::string_view what) const {
  complain(fmt::format("expected {}, found {}", what, describe(node_)));
}

void Setting::complain(std::string_view message) const {
  mistakes_.lines.push_back(fmt::format("{}: {}", origin(), message));
}

std::string Setting::origin() const {
  return fmt::format("{}:{}{}{}", mistakes_.file, node_.line, path_.empty() ? "" : ": ", path_);
}

}  // namespace npud
