#include "daemon/long_replies.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/profiles/profile_json.h"
#include "collectors/registry.h"
#include "core/base/text.h"
#include "engine/api/status_json.h"

namespace npud {
namespace {

constexpr size_t kEventsInAPiece = 32;

// Laid out as json_text would the whole document.
struct EventPieces {
  std::shared_ptr<History> history;
  std::function<bool(const Event&)> filter;
  size_t limit = 0;
  Viewer viewer;

  std::optional<std::vector<int64_t>> ids;
  int64_t last_id = 0;
  size_t taken = 0;
  bool has_written_one = false;

  bool operator()(std::string& piece) {
    if (!ids) {
      last_id = history->events.last_id();
      // One that is new by now is for the next request. One that has recurred must not go missing.
      ids = history->events.find_ids([&](const Event& event) { return event.id <= last_id && filter(event); },
                                     limit);
      piece += "{\n  \"events\": [";
    }
    const auto next = std::span(*ids).subspan(taken, std::min(kEventsInAPiece, ids->size() - taken));
    taken += next.size();
    for (const auto& event : events_json(history->events.with_ids(next), builtin_collectors(), viewer)) {
      if (std::exchange(has_written_one, true)) piece += ',';
      const std::string text = json_text(event);
      for (const std::string_view line : split_lines(text)) piece.append("\n    ").append(line);
    }
    if (taken < ids->size()) return true;
    piece += fmt::format("{}],\n  \"last_id\": {}\n}}\n", has_written_one ? "\n  " : "", last_id);
    return false;
  }
};

// One profile to a piece.
struct ProfilePieces {
  using Name = std::tuple<const CollectorSpec*, std::string, uint32_t>;

  std::shared_ptr<History> history;
  std::function<bool(const KeptProfile&)> filter;
  size_t limit = 0;
  size_t model = 0;

  std::optional<std::vector<Name>> names;
  size_t taken = 0;
  bool has_written_one = false;

  static Name name_of_kept(const KeptProfile& kept) { return {kept.vendor, kept.source, kept.owner}; }

  void choose() {
    names.emplace();
    const auto note_name = [&](const KeptProfile& kept) {
      if (names->size() < limit && filter(kept)) names->push_back(name_of_kept(kept));
      return false;  // No copy is made yet.
    };
    history->profiles.find(note_name, 1);
  }

  bool operator()(std::string& piece) {
    if (!names) {
      choose();
      piece += "{\"profiles\":[";
    }
    if (taken < names->size()) {
      const Name& name = names->at(taken++);
      const auto is_next = [&](const KeptProfile& kept) { return name_of_kept(kept) == name; };
      for (const KeptProfile& kept : history->profiles.find(is_next, 1)) {
        if (std::exchange(has_written_one, true)) piece += ",\n";
        append_profile_json(
            piece, kept.profile, *kept.vendor, model,
            {{"source", printable(kept.source)}, {"timestamp_seconds", kept.timestamp_seconds}});
      }
    }
    if (taken < names->size()) return true;
    piece += "]}\n";
    return false;
  }
};

}  // namespace

Pieces event_pieces(std::shared_ptr<History> history, std::function<bool(const Event&)> filter, size_t limit,
                    const Viewer& viewer) {
  return EventPieces{std::move(history), std::move(filter), limit, viewer};
}

Pieces profile_pieces(std::shared_ptr<History> history, std::function<bool(const KeptProfile&)> filter,
                      size_t limit, size_t model) {
  return ProfilePieces{std::move(history), std::move(filter), limit, model};
}

}  // namespace npud
