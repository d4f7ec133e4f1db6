#include "core/base/document.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

#include "core/base/file_descriptor.h"
#include "core/base/text.h"

namespace npud {
namespace {

constexpr size_t kDocumentLimitBytes = size_t{1} << 20U;
constexpr size_t kDepthLimit = 32;
// Charged for each node, so that a file of many tiny nodes cannot take much memory either.
constexpr size_t kNodeOverheadBytes = 16;

using Type = DocumentNode::Type;

struct Extent {
  size_t bytes = 0;
  size_t depth = 0;
};

Extent extent_of(const DocumentNode& node) {
  Extent extent{kNodeOverheadBytes + node.text.size() + node.key.size()};
  for (const DocumentNode& child : node.children) {
    const Extent inner = extent_of(child);
    extent = {extent.bytes + inner.bytes, std::max(extent.depth, inner.depth + 1)};
  }
  return extent;
}

// Replaces `<<: *alias` by those of the alias's keys that the map does not set itself.
void apply_merge_keys(DocumentNode& map) {
  const auto merge = std::ranges::find(map.children, "<<", &DocumentNode::key);
  if (merge == map.children.end() || merge->type == Type::kScalar) return;
  const auto sources = merge->type == Type::kList ? merge->children : std::vector{*merge};
  map.children.erase(merge);
  std::map<std::string, DocumentNode> inherited;
  for (const DocumentNode& source : sources) {
    for (const DocumentNode& child : source.children) inherited.emplace(child.key, child);
  }
  for (const DocumentNode& own : map.children) inherited.erase(own.key);
  for (auto& [key, child] : inherited) map.children.push_back(std::move(child));
}

// Builds the tree from parser events, so that limits apply before anything large exists.
class TreeBuilder : public YAML::EventHandler {
 public:
  DocumentNode take() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp 0.7 reports empty documents without end for some malformed input.
    if (++documents_ > 16) throw YAML::ParserException(mark, "not valid YAML");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { leaf(mark, anchor, {}); }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    leaf(mark, anchor, {Type::kScalar, value});
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto target = anchors_.find(anchor);
    if (target == anchors_.end()) throw YAML::ParserException(mark, "an alias refers to itself");
    leaf(mark, YAML::NullAnchor, target->second);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, Type::kList);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, Type::kMap);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Level {
    DocumentNode node;
    YAML::Mark mark;
    YAML::anchor_t anchor;
    std::optional<DocumentNode> pending_key;
  };

  void charge(const YAML::Mark& mark, Extent extent) {
    bytes_ += extent.bytes;
    if (bytes_ > kDocumentLimitBytes) throw YAML::ParserException(mark, "larger than 1 MiB once expanded");
    if (levels_.size() + extent.depth > kDepthLimit) {
      throw YAML::ParserException(mark, "nested deeper than 32 levels");
    }
  }

  void leaf(const YAML::Mark& mark, YAML::anchor_t anchor, DocumentNode node) {
    charge(mark, extent_of(node));
    add(mark, anchor, std::move(node));
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, Type type) {
    charge(mark, {kNodeOverheadBytes, 1});
    levels_.push_back({{type}, mark, anchor});
  }

  void close() {
    Level level = std::move(levels_.back());
    levels_.pop_back();
    if (level.node.type == Type::kMap) apply_merge_keys(level.node);
    add(level.mark, level.anchor, std::move(level.node));
  }

  void add(const YAML::Mark& mark, YAML::anchor_t anchor, DocumentNode node) {
    node.line = mark.line + 1;
    if (anchor != YAML::NullAnchor) {
      charge(mark, {extent_of(node).bytes});
      anchors_[anchor] = node;
    }
    if (levels_.empty()) {
      if (node.type == Type::kNull) return;
      if (root_.type != Type::kNull)
        throw YAML::ParserException(mark, "expected one document, found another");
      root_ = std::move(node);
      return;
    }
    Level& parent = levels_.back();
    if (parent.node.type == Type::kMap) {
      if (!parent.pending_key) {
        if (node.type != Type::kScalar) throw YAML::ParserException(mark, "expected a plain word as the key");
        parent.pending_key = std::move(node);
        return;
      }
      node.key = parent.pending_key->text;
      node.line = parent.pending_key->line;
      parent.pending_key.reset();
    }
    parent.node.children.push_back(std::move(node));
  }

  DocumentNode root_;
  std::vector<Level> levels_;
  std::map<YAML::anchor_t, DocumentNode> anchors_;
  size_t bytes_ = 0;
  int documents_ = 0;
};

// yaml-cpp reads these as part of a key, or blames another line for them.
MaybeError check_spaces(std::string_view text, const std::string& file) {
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::string_view content = trim(line);
    if (content.empty() || content.starts_with('#')) continue;
    const std::string_view indented = line.substr(line.find_first_not_of(' '));
    const bool no_break_space = indented.starts_with("\xc2\xa0");
    if (indented.starts_with('\t') || no_break_space) {
      return Error{ErrorKind::kParse, fmt::format("{}:{}: expected spaces as indentation, found a {}", file,
                                                  number, no_break_space ? "no-break space" : "tab")};
    }
    const size_t key_end = content.find_first_of(":'\"#");
    if (key_end != std::string_view::npos && content.substr(key_end).starts_with(":\xc2\xa0"))
      return Error{
          ErrorKind::kParse,
          fmt::format("{}:{}: expected a space after the key, found a no-break space", file, number)};
  }
  return std::nullopt;
}

// yaml-cpp scans all of an outermost [ or { before its first event, at hundreds of bytes a mark.
bool has_too_many_marks(std::string_view text) {
  constexpr size_t kMarksOfANode = 4;
  size_t marks = 0;
  for (const char c : text) {
    if (c == '[' || c == '{') marks += kMarksOfANode;
    if (std::string_view("]},:?&*!\"'").find(c) != std::string_view::npos) ++marks;
  }
  return marks > kMarksOfANode * kDocumentLimitBytes / kNodeOverheadBytes;
}

Error too_large(const std::string& file) {
  return {ErrorKind::kLimit, file + ": larger than the limit of 1 MiB"};
}

}  // namespace

Result<DocumentNode> parse_document(std::string_view text, const std::string& file, Quoting quoting) {
  if (text.size() > kDocumentLimitBytes) return too_large(file);
  if (has_too_many_marks(text))
    return Error{ErrorKind::kLimit, file + ": more values than fit the limit of 1 MiB"};
  std::string source(text);
  if (!contains(text, "\n")) std::ranges::replace(source, '\r', '\n');
  if (auto error = check_spaces(source, file)) return *error;

  std::istringstream stream(source);
  TreeBuilder builder;
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    const auto lines = split_lines(source);
    const auto index = static_cast<size_t>(std::max(error.mark.line, 0));
    const std::string line = index < lines.size() ? printable(trim(lines[index]), 60) : "";
    std::string near = quoting == Quoting::kFaultyLine && index < lines.size() ? ", in \"" + line + "\"" : "";
    if (contains(line, "*") || contains(line, "]:"))
      near += "; put a value that starts with * or [ in quotes";
    if (contains(error.msg, "escape") || contains(error.msg, "illegal map value"))
      near += "; put a value with a backslash or a colon in single quotes";
    return Error{ErrorKind::kParse, fmt::format("{}:{}: {}{}", file, index + 1, printable(error.msg), near)};
  }
  return builder.take();
}

Result<std::string> read_document_file(const std::string& file) {
  const FileDescriptor input(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!input) return system_error(file, errno);
  std::string text;
  std::array<char, 8192> buffer;
  while (text.size() <= kDocumentLimitBytes) {
    pollfd readable{input.get(), POLLIN};
    if (::poll(&readable, 1, 5000) == 0) return system_error(file, ETIMEDOUT);
    const ssize_t count = ::read(input.get(), buffer.data(), buffer.size());
    if (count == 0) return text;
    if (count > 0) {
      text.append(buffer.data(), static_cast<size_t>(count));
    } else if (errno != EINTR && errno != EAGAIN) {
      return system_error(file, errno);
    }
  }
  return too_large(file);
}

}  // namespace npud
