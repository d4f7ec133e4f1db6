#include "collectors/gaudi/artifacts.h"

#include <algorithm>
#include <set>

#include "collectors/gaudi/log_line.h"
#include "core/base/text.h"

namespace npud::gaudi {
namespace {

constexpr const char* kDumpLog = "dfa_log.txt";
constexpr size_t kMostListed = 32;

struct DumpContents {
  std::set<std::string> reasons;
  std::set<std::string> cards;
  std::set<std::string> times;  // "HH:MM:SS" of each begin.
};

std::string dump_kind(std::string_view name, bool is_folder) {
  return !is_folder && name.starts_with("dfa_") && (name.ends_with(".txt") || name.ends_with(".zip")) ? "dfa"
                                                                                                      : "";
}

std::set<std::string> dump_files(DumpFiles& dump, std::string_view ending) {
  std::set<std::string> names;
  dump.for_each([&](const std::string& path) {
    if (dump_kind(path, false).empty() || !path.ends_with(ending)) return;
    names.insert(path);
    if (names.size() > kMostListed) names.erase(std::prev(names.end()));
  });
  return names;
}

std::optional<DumpContents> read_contents(DumpFiles& dump) {
  const auto text = dump.read(kDumpLog);
  if (!text) return std::nullopt;
  DumpContents contents;
  const auto add = [](std::set<std::string>& to, std::string_view value) {
    if (!value.empty() && to.size() < kMostListed) to.emplace(value);
  };
  for (std::string_view rest = *text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const auto reason = split_words(after(line, "#DFA reason:").value_or("").substr(0, 40), " \t()");
    if (!reason.empty()) add(contents.reasons, reason.front());
    if (const auto card =
            leading_integer(after(after(line, "#device name:").value_or(""), "hl").value_or("")))
      add(contents.cards, "hl" + std::to_string(*card));
    if (LogHeader header; contains(line, "#DFA begin") && find_header(line, header))
      add(contents.times, time_of_day(header).substr(0, 8));
  }
  return contents;
}

std::string listed(const std::set<std::string>& names) {
  return join({names.begin(), names.end()}, ", ");
}

void describe_dump(DumpFiles& dump, Artifact& artifact) {
  const auto contents = read_contents(dump);
  if (!contents) {
    artifact.summary = dump_files(dump, ".txt").empty()
                           ? "archives of earlier failure dumps"
                           : "failure dump; dfa_log.txt is missing or too large to read";
    return;
  }
  if (contents->reasons.empty()) {
    artifact.summary = "no failure is recorded";
    return;
  }
  const std::string reasons = listed(contents->reasons);
  artifact.details["reason"] = reasons;
  if (!contents->cards.empty()) artifact.details["card"] = listed(contents->cards);
  artifact.summary =
      reasons == "signal" ? "written on a signal: no fault of the card" : "device failure: " + reasons;
}

// 0 if the dump is of another failure.
int likelihood(const Event& event, DumpFiles& dump) {
  const int place = event.path == dump.folder() + "/" + kDumpLog ? 4 : 0;
  const auto contents = read_contents(dump);
  if (!contents) return dump_files(dump, ".txt").empty() ? 0 : place + 1;
  const auto differs = [&](const std::string& detail, const std::set<std::string>& values) {
    return event.details.contains(detail) && !values.empty() && !values.contains(event.details.at(detail));
  };
  if (differs("log_time", contents->times) || differs("card", contents->cards) ||
      listed(contents->reasons) == "signal")
    return 0;
  return place + 2;
}

std::optional<RelatedFiles> relate_dump(const Event& event, const std::vector<DumpFiles*>& dumps) {
  const bool from_kernel = !event.owner && event.source == "kernel";
  if (event.kind != EventKind::kDeviceFailure || from_kernel) return std::nullopt;
  DumpFiles* best = nullptr;
  int best_likelihood = 0;
  for (DumpFiles* dump : dumps) {
    if (const int value = likelihood(event, *dump); value > best_likelihood) {
      best = dump;
      best_likelihood = value;
    }
  }
  RelatedFiles related;
  if (best != nullptr) {
    for (const std::string& name : dump_files(*best, ".txt"))
      related.files.push_back(best->folder() + "/" + name);
  } else {
    related.note =
        "no dump of this failure was found; a later job packs it into dfa_logs.zip in $HABANA_LOGS";
  }
  return related;
}

}  // namespace

ArtifactRules artifact_rules() {
  return {.kinds = {"dfa"}, .kind_of = dump_kind, .describe = describe_dump, .relate = relate_dump};
}

}  // namespace npud::gaudi
