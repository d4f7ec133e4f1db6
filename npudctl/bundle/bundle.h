#pragma once

#include "npudctl/bundle/contents.h"
#include "npudctl/bundle/dump.h"

namespace npud {

struct Manifest {
  struct Member {
    std::string name;
    std::string description;
    int64_t bytes = 0;
  };

  time_t timestamp_seconds = 0;
  Origin source = Origin::kLocal;
  bool names_replaced = false;
  bool with_context = false;
  size_t log_lines_left_out = 0;
  std::vector<Member> members;
  std::vector<std::string> notes;
  int64_t archive_bytes = 0;  // Not in the member, which is written first.
};

nlohmann::json manifest_json(const Manifest& manifest);

// Writes every member and completes the archive.
Result<Manifest> write_bundle(const BundleContents& contents, bool names_replaced,
                              const std::vector<Dump>& dumps, ArchiveWriter& writer,
                              const std::function<void(int64_t)>& copied);

}  // namespace npud
