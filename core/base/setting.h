#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/base/document.h"
#include "core/base/time.h"

namespace npud {

// Collects every mistake in a file, so that the user can fix them in one go.
struct Mistakes {
  std::string file;
  std::vector<std::string> lines;

  MaybeError as_error() const;
};

// A place in a document. A conversion that fails notes the mistake and gives nothing.
class Setting {
 public:
  struct Key {
    std::string name;
    std::function<void(const Setting&)> read;
  };

  Setting(const DocumentNode& node, std::string path, Mistakes& mistakes)
      : node_(node), path_(std::move(path)), mistakes_(mistakes) {}

  // Hands each key that is present to its reader, and refuses unknown and repeated keys.
  void read_keys(const std::vector<Key>& keys) const;
  // A single value stands for a list of one.
  std::vector<Setting> items() const;
  // For keys that the user chooses.
  std::vector<std::pair<std::string, Setting>> entries() const;
  bool is_scalar() const { return node_.type == DocumentNode::Type::kScalar; }
  bool is_map() const { return node_.type == DocumentNode::Type::kMap; }
  bool is_empty() const { return !is_scalar() && node_.children.empty(); }

  std::optional<std::string> text(std::string_view what) const;
  std::optional<bool> flag(std::string_view what = "true or false") const;
  std::optional<int64_t> count() const;
  std::optional<Duration> duration() const;
  std::optional<std::string> absolute_path() const;

  // Notes "expected <what>, found <this value>".
  void expected(std::string_view what) const;
  void complain(std::string_view message) const;
  // "<file>:<line>: <key>"
  std::string origin() const;

 private:
  const DocumentNode& node_;
  std::string path_;
  Mistakes& mistakes_;
};

// "did you mean ...?" for a near miss, else the choices.
std::string suggest(std::string_view word, const std::vector<std::string>& choices);

}  // namespace npud
