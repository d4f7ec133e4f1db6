#include "analysis/profiles/text_profiler.h"

#include <algorithm>

namespace npud {

TextProfiler::TextProfiler(const Registry& registry) {
  for (const CollectorSpec& spec : registry) {
    if (!spec.profiles.make_reader) continue;
    found_.push_back({&spec});
    readers_.push_back(spec.profiles.make_reader());
    failures_.emplace_back(registry, spec);
  }
}

void TextProfiler::add(std::string_view text) {
  while (!text.empty()) {
    const size_t end = text.find_first_of("\r\n");
    line_ += text.substr(0, std::min(end, kLineLimitBytes - line_.size()));
    if (end == std::string_view::npos) return;
    end_line(true);
    text.remove_prefix(end + 1);
  }
}

// Empty lines are left out, so that every kind of line end reads alike.
void TextProfiler::end_line(bool has_line_end) {
  if (const auto line = line_.empty() ? std::nullopt : cleaner_.clean(line_)) {
    for (size_t i = 0; i < readers_.size(); ++i) {
      Profile& profile = found_[i].profile;
      has_line_end ? readers_[i]->read_line(*line, profile) : readers_[i]->read_unended_line(*line, profile);
      failures_[i].read_line(*line, profile);
    }
  }
  line_.clear();
}

std::vector<TextProfiler::Found> TextProfiler::finish() {
  end_line(false);
  for (size_t i = 0; i < readers_.size(); ++i) readers_[i]->finish(found_[i].profile);
  readers_.clear();
  std::erase_if(found_, [](const Found& found) { return found.profile.empty(); });
  std::ranges::stable_sort(found_, std::greater(),
                           [](const Found& found) { return found.profile.layer_count(); });
  return std::move(found_);
}

}  // namespace npud
