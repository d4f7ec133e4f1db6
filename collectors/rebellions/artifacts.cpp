#include "collectors/rebellions/artifacts.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>

#include "core/base/text.h"

namespace npud::rebellions {
namespace {

constexpr const char* kErrorLog = "error_log.txt.enc";
constexpr const char* kProgressFile = "progress.txt.enc";
constexpr size_t kMostRelatedGraphs = 16;
// The folder may be named when compiling starts, long before it fails.
constexpr double kLongestCompileSeconds = 3600;
constexpr double kLatestDumpSeconds = 300;

// "debug_mm_dd_yyyy_hh_mm_ss", padded or not.
std::optional<std::tm> time_in_name(std::string_view name) {
  if (!name.starts_with("debug_")) return std::nullopt;
  std::vector<int> fields;
  for (const std::string_view field : split(name.substr(6), '_')) {
    if (field.empty() || field.size() > 4 || !std::ranges::all_of(field, is_digit)) return std::nullopt;
    fields.push_back(static_cast<int>(parse_integer(field).value_or(0)));
  }
  if (fields.size() != 6 || fields[0] > 12 || fields[1] > 31 || fields[2] < 1970 || fields[3] > 23 ||
      fields[4] > 59 || fields[5] > 60 || !(std::chrono::year(fields[2]) / fields[0] / fields[1]).ok()) {
    return std::nullopt;
  }
  return std::tm{.tm_sec = fields[5],
                 .tm_min = fields[4],
                 .tm_hour = fields[3],
                 .tm_mday = fields[1],
                 .tm_mon = fields[0] - 1,
                 .tm_year = fields[2] - 1900,
                 .tm_isdst = -1};
}

struct DumpContents {
  size_t graph_count = 0;
  std::vector<std::string> graphs;  // At most Artifact::kMostParts.
  bool has_error_log = false;
  bool has_progress = false;
};

DumpContents contents_of(DumpFiles& dump) {
  DumpContents contents;
  dump.for_each([&](const std::string& path) {
    if (path == kErrorLog) contents.has_error_log = true;
    if (path == kProgressFile) contents.has_progress = true;
    if (path.ends_with("_graph.json.gz.enc") && ++contents.graph_count <= Artifact::kMostParts)
      contents.graphs.push_back(path);
  });
  std::ranges::sort(contents.graphs, natural_less);
  return contents;
}

void describe_dump(DumpFiles& dump, Artifact& artifact) {
  DumpContents contents = contents_of(dump);
  artifact.details["graphs"] = std::to_string(contents.graph_count);
  artifact.details["error_log"] = contents.has_error_log ? "yes" : "no";
  artifact.details["progress_file"] = contents.has_progress ? "yes" : "no";
  artifact.summary = std::to_string(contents.graph_count) +
                     (contents.graph_count == 1 ? " graph" : " graphs") +
                     (contents.has_error_log ? ", error log" : ", no error log") +
                     (contents.has_progress ? ", progress file" : ", no progress file");
  if (const auto made = time_in_name(base_name(dump.folder()))) {
    std::array<char, 32> text{};
    const std::string created(text.data(), std::strftime(text.data(), text.size(), "%F %T", &*made));
    artifact.details["created"] = created;
    artifact.summary += ", made " + created;
  }
  if (!contents.graphs.empty()) artifact.parts["graphs"] = std::move(contents.graphs);
  if (contents.has_error_log) artifact.parts["error log"] = {kErrorLog};
  if (contents.has_progress) artifact.parts["progress"] = {kProgressFile};
}

// The name has no zone. A job has the host's, or in a container usually UTC.
std::optional<double> seconds_apart(const DumpFiles& dump, const Event& event) {
  const auto made = time_in_name(base_name(dump.folder()));
  if (!made) return std::nullopt;
  std::tm local = *made;
  std::tm utc = *made;
  for (const std::time_t seconds : {std::mktime(&local), timegm(&utc)}) {
    const double age = event.timestamp_seconds - static_cast<double>(seconds);
    if (age >= -kLatestDumpSeconds && age <= kLongestCompileSeconds) return std::abs(age);
  }
  return std::nullopt;
}

std::optional<RelatedFiles> relate_dump(const Event& event, const std::vector<DumpFiles*>& dumps) {
  if (event.kind != EventKind::kCompileFailure) return std::nullopt;
  DumpFiles* nearest = nullptr;
  double least = 0;
  for (DumpFiles* dump : dumps) {
    if (const auto apart = seconds_apart(*dump, event); apart && (nearest == nullptr || *apart < least)) {
      nearest = dump;
      least = *apart;
    }
  }
  if (nearest == nullptr) {
    return RelatedFiles{
        .note =
            "No dump of that time was found. Compile again with RBLN_DEBUG_LEVEL=1 (2 includes "
            "the model's parameters), in a folder listed in artifacts.paths. Release builds "
            "may refuse the variable; then ask Rebellions for a development build."};
  }
  DumpContents contents = contents_of(*nearest);
  contents.graphs.resize(std::min(contents.graphs.size(), kMostRelatedGraphs));
  const std::string folder = nearest->folder() + "/";
  RelatedFiles related;
  if (contents.has_error_log) related.files.push_back(folder + kErrorLog);
  if (contents.has_progress) related.files.push_back(folder + kProgressFile);
  for (const std::string& graph : contents.graphs) related.files.push_back(folder + graph);
  if (related.files.empty()) related.note = "The dump " + nearest->folder() + " has no graph or log.";
  return related;
}

}  // namespace

ArtifactRules artifact_rules() {
  return {.kinds = {"ddb"},
          .kind_of = [](std::string_view name,
                        bool is_folder) { return std::string(is_folder && time_in_name(name) ? "ddb" : ""); },
          .describe = describe_dump,
          .relate = relate_dump};
}

}  // namespace npud::rebellions
