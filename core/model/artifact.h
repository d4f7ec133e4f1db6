#pragma once

#include <functional>

#include "core/model/event.h"
#include "core/model/process.h"

namespace npud {

// A debug dump, or a vendor's log folder.
struct Artifact {
  std::string vendor;
  std::string kind;  // "kernel_meta", "ddb", "dfa" or "logs".
  uint32_t owner = 0;
  uint64_t files = 0;
  uint64_t bytes = 0;
  double newest_timestamp_seconds = 0;
  bool truncated = false;  // The walk reached its limit, so the figures are lower bounds.

  // The rest is for the owner and for operators only.
  std::string path;
  std::string summary;  // One line, such as "12 operators, --op_debug_level 1 or 2".
  Details details;
  // Its parts by name, such as operators, each with what it has: ".o", ".json". At most kMostParts.
  std::map<std::string, std::vector<std::string>> parts;

  static constexpr size_t kMostParts = 1000;
};

// The regular files of a dump, as far as the trust rules allow. Paths are relative to its folder.
class DumpFiles {
 public:
  virtual ~DumpFiles() = default;

  // In no particular order; there can be hundreds of thousands.
  virtual void for_each(const std::function<void(const std::string& path)>& visit) = 0;
  // Nothing for a file that is missing, refused or larger than 4 MiB.
  virtual std::optional<std::string> read(const std::string& path) = 0;
  virtual const std::string& folder() const = 0;
};

struct RelatedFiles {
  std::vector<std::string> files;  // DumpFiles::folder() + "/" + path.
  std::string note;                // Why there are none, and what to do about it.
};

struct ArtifactRules {
  std::vector<std::string> kinds;  // Those that kind_of can give.
  // The kind of dump that an entry of this name is, or empty. A folder is a dump as a whole. Files
  // of one kind in one folder are one dump together.
  std::function<std::string(std::string_view name, bool is_folder)> kind_of;
  // Fills summary, details and parts.
  std::function<void(DumpFiles& dump, Artifact& artifact)> describe;

  std::vector<std::string> compilers;  // Commands that count as jobs although they hold no NPU.
  // Where this job puts its dumps, if not in its working folder; relative to that unless absolute.
  std::function<std::optional<std::string>(const ProcessInfo& job)> job_folder;

  // Given the dumps of this vendor and of the event's owner, newest first. Nothing for an event that
  // has no files by its nature.
  std::function<std::optional<RelatedFiles>(const Event& event, const std::vector<DumpFiles*>& dumps)> relate;
};

}  // namespace npud
