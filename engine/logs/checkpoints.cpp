#include "engine/logs/checkpoints.h"

#include <algorithm>
#include <utility>

namespace npud {

std::map<std::string, std::string> Checkpoints::notes() const {
  const std::lock_guard lock(mutex_);
  return notes_;
}

void Checkpoints::set_note(const std::string& name, std::optional<std::string> value, Pending pending) {
  const std::lock_guard lock(mutex_);
  const auto known = notes_.find(name);
  if (known == notes_.end() ? !value : value == known->second) return;
  if (value) {
    notes_[name] = std::move(*value);
  } else {
    notes_.erase(known);
  }
  changed_.insert(name);
  raise(pending);
}

void Checkpoints::restore(NoteChanges stored) {
  const std::lock_guard lock(mutex_);
  for (auto& [name, value] : stored) notes_[name] = std::move(value).value_or("");
}

void Checkpoints::on_change(std::function<void()> listener) {
  const std::lock_guard lock(mutex_);
  listener_ = std::move(listener);
}

void Checkpoints::raise(Pending pending) {
  if (pending_ == Pending::kNothing && listener_) listener_();
  pending_ = std::max(pending_, pending);
}

void Checkpoints::note_change(Pending pending) {
  const std::lock_guard lock(mutex_);
  raise(pending);
}

Checkpoints::Pending Checkpoints::pending() const {
  const std::lock_guard lock(mutex_);
  return pending_;
}

NoteChanges Checkpoints::take_changes() {
  const std::lock_guard lock(mutex_);
  NoteChanges changes;
  for (const std::string& name : std::exchange(changed_, {}))
    changes[name] = notes_.contains(name) ? std::optional(notes_[name]) : std::nullopt;
  pending_ = Pending::kNothing;
  return changes;
}

void Checkpoints::return_changes(const NoteChanges& changes) {
  const std::lock_guard lock(mutex_);
  for (const auto& entry : changes) changed_.insert(entry.first);
  raise(Pending::kPositions);
}

void Checkpoints::mark_all_changed() {
  const std::lock_guard lock(mutex_);
  for (const auto& entry : notes_) changed_.insert(entry.first);
  raise(Pending::kUrgent);
}

}  // namespace npud
