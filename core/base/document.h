#pragma once

#include <string>
#include <vector>

#include "core/base/result.h"

namespace npud {

// YAML as plain data, with aliases and merge keys expanded.
struct DocumentNode {
  enum class Type { kNull, kScalar, kList, kMap };

  Type type = Type::kNull;
  std::string text;  // Of a scalar.
  std::string key;   // Where the parent is a map.
  int line = 1;      // Of the key, if there is one.
  std::vector<DocumentNode> children;
};

// Any local user can read a mistake in status, so a file with secrets is not quoted.
enum class Quoting { kFaultyLine, kNothing };

// Refuses more than 1 MiB or 32 levels, also after aliases expand.
Result<DocumentNode> parse_document(std::string_view text, const std::string& file, Quoting quoting);

// The text of a file that parse_document could take. A pipe must deliver within 5 s.
Result<std::string> read_document_file(const std::string& file);

}  // namespace npud
