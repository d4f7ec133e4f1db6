#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

namespace npud {

// By name. An empty value is a deletion.
using NoteChanges = std::map<std::string, std::optional<std::string>>;

// The notes that let a restart go on where npud stopped, such as each log's position, and whether anything
// waits to be stored. Any thread may use it.
class Checkpoints {
 public:
  // Positions alone are only worth a write now and then.
  enum class Pending { kNothing, kPositions, kUrgent };

  std::map<std::string, std::string> notes() const;
  void set_note(const std::string& name, std::optional<std::string> value,
                Pending pending = Pending::kUrgent);
  void restore(NoteChanges stored);

  // Called, with locks held, at the first change since the last were taken.
  void on_change(std::function<void()> listener);
  // For a change of something else that is stored with the notes.
  void note_change(Pending pending);
  bool has_changes() const { return pending() != Pending::kNothing; }
  bool has_urgent_changes() const { return pending() == Pending::kUrgent; }

  NoteChanges take_changes();
  // After a write has failed.
  void return_changes(const NoteChanges& changes);
  void mark_all_changed();

 private:
  Pending pending() const;
  void raise(Pending pending);

  mutable std::mutex mutex_;
  std::map<std::string, std::string> notes_;
  std::set<std::string> changed_;
  Pending pending_ = Pending::kNothing;
  std::function<void()> listener_;
};

}  // namespace npud
