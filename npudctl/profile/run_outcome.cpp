#include "npudctl/profile/run_outcome.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/profiles/failure_signs.h"
#include "core/base/text.h"

namespace npud {
namespace {

using nlohmann::json;

// A user can have edited the report.
json member_of(const json& object, const char* key) {
  return object.contains(key) ? object.at(key) : json();
}

// Unless it has one that starts alike.
void add_doubt(json& profile, const std::string& start, const std::string& rest = "") {
  json& doubts = profile["doubts"];
  const bool is_known = std::ranges::any_of(
      doubts, [&start](const json& doubt) { return doubt.get<std::string>().starts_with(start); });
  if (!is_known) doubts.push_back(start + rest);
}

}  // namespace

void add_run_outcome(const json& report, json& profile) {
  if (profile.contains("other_models")) {
    for (json& other : profile.at("other_models")) add_run_outcome(report, other);
  }
  const json status = member_of(report, "exit_status");
  if (!status.is_number_integer()) {
    add_doubt(profile,
              fmt::format("the debug run did not finish: its {} is missing or damaged", kRunReportName));
  } else if (status != 0) {
    add_doubt(profile, "the program ended with status " + status.dump());
  } else {
    profile.erase("may_be_partial");
  }
  if (const json events = member_of(report, "events"); events.is_array() && !events.empty()) {
    const json text = member_of(events[0], events[0].contains("message") ? "message" : "kind");
    add_doubt(profile, kLoggedAFault,
              text.is_string() ? printable(text.get<std::string>(), 160) : "see the report");
  }
}

}  // namespace npud
