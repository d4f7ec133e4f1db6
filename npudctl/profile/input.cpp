#include "npudctl/profile/input.h"

#include <fmt/core.h>

#include <filesystem>

#include "analysis/profiles/profile_json.h"
#include "analysis/profiles/text_profiler.h"
#include "collectors/registry.h"
#include "core/base/text.h"
#include "npudctl/profile/run_outcome.h"
#include "npudctl/profile/saved_document.h"
#include "npudctl/profile/text_file.h"

namespace npud {
namespace {

using nlohmann::json;

// Keeps a text for as long as it may be a saved document, which cannot be read line by line.
class PossibleDocument {
 public:
  void add(std::string_view piece) {
    constexpr size_t kMostBytes = size_t{128} << 20U;
    if (ruled_out_) return;
    if (text_.empty()) piece.remove_prefix(std::min(piece.find_first_not_of(" \t\r\n"), piece.size()));
    text_ += piece;
    // A container's log has one object on each line.
    ruled_out_ = (!text_.empty() && text_[0] != '{') || contains(piece, "}\n{") || text_.size() > kMostBytes;
    if (ruled_out_) std::string().swap(text_);
  }

  // One of these keys comes early in it, so one that was cut short shows too.
  bool is_one() const { return contains(text_, "\"dropped_layers\"") || contains(text_, "\"layers\""); }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  bool ruled_out_ = false;
};

// A debug run's report holds one, and the daemon's reply several, the latest first.
const json& document_in(const json& saved) {
  if (saved.contains("profile")) return saved.at("profile");
  const auto several = saved.find("profiles");
  return several != saved.end() && several->is_array() && !several->empty() ? several->front() : saved;
}

Result<json> parse_saved(const std::string& text) {
  const json saved = json::parse(text, nullptr, false);
  if (saved.is_discarded())
    return Error{ErrorKind::kParse, "not a saved profile: its JSON is damaged or cut short"};
  auto document = checked_document(document_in(saved));
  if (!document) return Error{ErrorKind::kParse, "not a saved profile: " + document.error().message};
  if (saved.contains("exit_status")) add_run_outcome(saved, *document);
  return document;
}

json document_of_all(const std::vector<TextProfiler::Found>& found) {
  json document;
  for (const auto& [vendor, profile] : found) {
    for (size_t model = 0; model < std::max<size_t>(profile.models.size(), 1); ++model) {
      json one = profile_json(profile, *vendor, model);
      if (document.is_null()) {
        document = std::move(one);
      } else {
        document["other_models"].push_back(std::move(one));
      }
    }
  }
  return document;
}

// Makes that model the document's own.
MaybeError choose_model(json& document, size_t number) {
  if (document.at("model") == number || (number == 1 && document.at("models") == 0)) return std::nullopt;
  json others = document.value("other_models", json::array());
  document.erase("other_models");
  for (json& other : others) {
    if (other.at("model") != number || other.at("vendor") != document.at("vendor")) continue;
    other.swap(document);
    document["other_models"] = std::move(others);
    return std::nullopt;
  }
  return Error{
      ErrorKind::kNotFound,
      document.at("models") < number
          ? fmt::format("no model {}: it has {}", number, document.at("models").dump())
          : fmt::format("no model {}: it was saved with only model {}", number, document.at("model").dump())};
}

Result<std::optional<json>> read_document(const std::string& path) {
  TextProfiler profiler(builtin_collectors());
  PossibleDocument saved;
  const auto error = read_text(path, [&](std::string_view piece) {
    profiler.add(piece);
    saved.add(piece);
  });
  if (error) return *error;
  const auto found = profiler.finish();

  if (saved.is_one()) {
    auto document = parse_saved(saved.text());
    if (document) return std::optional<json>(std::in_place, std::move(*document));
    // A log may start with some JSON of the program's own.
    if (found.empty() || contains(saved.text(), "\"dropped_layers\""))
      return Error{document.error().kind, input_name(path) + ": " + document.error().message};
  }
  if (found.empty()) return std::optional<json>();
  return std::optional<json>(std::in_place, document_of_all(found));
}

// Not an object if it is missing or damaged.
json read_run_report(const std::filesystem::path& folder) {
  std::string text;
  const auto error = read_text(folder / kRunReportName, [&text](std::string_view piece) { text += piece; });
  return error ? json() : json::parse(text, nullptr, false);
}

}  // namespace

Result<std::optional<json>> read_profile(const std::string& path, std::optional<size_t> model) {
  const std::filesystem::path given(path);
  std::error_code no_folder;
  const bool is_run_folder =
      !path.empty() && path != "-" && std::filesystem::exists(given / kRunOutputName, no_folder);
  auto read = read_document(is_run_folder ? (given / kRunOutputName).string() : path);
  if (!read) return read;
  std::optional<json>& document = *read;
  if (!document) return read;

  if (is_run_folder) {
    add_run_outcome(read_run_report(given), *document);
  } else if (given.filename() == kRunOutputName) {
    const json report = read_run_report(given.parent_path());
    if (report.contains("exit_status")) add_run_outcome(report, *document);
  }
  if (const auto error = model ? choose_model(*document, *model + 1) : std::nullopt)
    return Error{error->kind, input_name(path) + ": " + error->message};
  return read;
}

}  // namespace npud
