#include "npudctl/bundle/vendor_text.h"

#include <algorithm>

#include "collectors/registry.h"
#include "core/base/text.h"
#include "npudctl/bundle/form.h"
#include "npudctl/bundle/secrets.h"
#include "npudctl/bundle/vocabulary.h"

// A head says where a vendor's text begins, but not who wrote it: a prompt can quote one. So the rest
// of the line is kept only where the head stands as the vendor's logger puts it. Anywhere else the
// text ends at the first word that is not known.
namespace npud {
namespace {

constexpr size_t kLongestVendorText = 2000;
constexpr std::string_view kWordEnds = " \t,\"'[](){}\\";
constexpr std::string_view kReportIndent = "       ";

enum class HeadKind { kLine, kMessage, kKernel, kPhrase };

struct Head {
  const Wording* vendor = nullptr;
  HeadKind kind = HeadKind::kPhrase;
  FormMatch at;
  bool names_known_logger = true;
};

bool is_known_text(std::string_view text) {
  return Vocabulary().knows(text);
}

std::optional<Head> find_head(std::string_view line) {
  std::optional<Head> first;
  for (const CollectorSpec& spec : builtin_collectors()) {
    const Wording& vendor = spec.wording;
    for (const auto& [forms, kind] : {std::pair(&vendor.line_heads, HeadKind::kLine),
                                      {&vendor.message_heads, HeadKind::kMessage},
                                      {&vendor.kernel_heads, HeadKind::kKernel},
                                      {&vendor.phrases, HeadKind::kPhrase}}) {
      // A logger's head can follow straight on another writer's unfinished line.
      const auto found = find_form(*forms, line, kind == HeadKind::kKernel || kind == HeadKind::kPhrase);
      if (found && (!first || found->start < first->at.start)) first = Head{&vendor, kind, *found};
    }
  }
  if (first && !first->vendor->loggers.empty() &&
      (first->kind == HeadKind::kLine || first->kind == HeadKind::kMessage)) {
    first->names_known_logger =
        find_form(first->vendor->loggers, line.substr(first->at.start, first->at.end - first->at.start))
            .has_value();
  }
  return first;
}

// What is left of a line's beginning without progress bars, and what launchers put before each line.
std::string_view without_launchers_prefix(std::string_view before) {
  static const Wording::Forms prefixes{"[rank%d]:",       "[default%d]:",       "[%t]<std%w>:", "[%t]",
                                       "(%w pid=%d)",     "(%w pid=%d, ip=%t)", "%n-%d%_| ",    "[%l%t%n:%d]",
                                       "ERROR %t[%n:%d]", "ERROR %t%n:%d]",     "[ERROR]",      "ERROR:",
                                       "what():",         "%d-%d-%dT%tZ",       "%t",           "\t"};
  for (const std::string_view bar_end : {"\r", "it/s]", "s/it]"}) {
    const size_t at = before.rfind(bar_end);
    if (at != std::string_view::npos) before.remove_prefix(at + bar_end.size());
  }
  while (const auto length = match_form(prefixes, before)) before.remove_prefix(*length);
  return before;
}

// The end of `before` that belongs to the vendor's sentence, such as "RuntimeError: call failed, ".
std::string_view lead_in(std::string_view before) {
  const auto is_plain = [](std::string_view text) {
    return text.find_first_of("\"'\r") == std::string_view::npos && is_known_text(text);
  };
  if (const size_t colon = before.rfind("Error: "); colon != std::string_view::npos) {
    const std::string_view exception = before.substr(before.find_last_of(kWordEnds, colon) + 1);
    if (is_plain(exception)) return exception;
  }
  const auto digits = std::ranges::search_n(before, 4, true, {}, is_digit);
  return digits.empty() && is_plain(before) ? before : std::string_view();
}

std::string_view word_at(std::string_view text, size_t at) {
  return text.substr(at, text.find_first_of(kWordEnds, at) - at);
}

// `quotes` were opened before the text, and end it.
size_t end_of_known_words(std::string_view text, size_t at, const Wording& vendor, std::string_view quotes) {
  while (at < text.size() && !contains(quotes, text.substr(at, 1))) {
    const std::string_view word = word_at(text, at);
    const auto name = match_form(vendor.names, text.substr(at));
    if (!name && !is_known_text(word)) break;
    at += name.value_or(std::max<size_t>(word.size(), 1));
  }
  return at;
}

// Letters and digits in turn, as in a password, and not in a version's hash.
bool looks_made_up(std::string_view word) {
  return std::ranges::any_of(split_words(word, "_.:/#+-=@"), [](std::string_view run) {
    int turns = 0;
    for (size_t i = 1; i < run.size(); ++i) turns += is_digit(run[i]) != is_digit(run[i - 1]) ? 1 : 0;
    return turns >= 2 && (run.size() > 12 || match_form({"%x"}, run) != run.size()) && !is_known_text(run);
  });
}

bool reads_like_a_vendor(std::string_view message) {
  int balance = 0;
  for (const std::string_view word : split_words(message, kWordEnds)) {
    if (looks_made_up(word)) return false;
    if (std::ranges::any_of(word, is_ascii_letter) || !is_known_text(word))
      balance += is_known_text(word) ? 1 : -1;
  }
  return balance >= 0;
}

// A variable, an address, an option, or a key on its own.
bool looks_given(std::string_view word, bool follows_blank) {
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  const std::string_view name = word.substr(0, word.find('='));
  const bool is_variable = name != word && contains(name, "_") && std::ranges::none_of(name, is_small);
  const bool is_key = follows_blank && word.find_first_of("_.:/=") == std::string_view::npos &&
                      looks_made_up(word) && std::ranges::any_of(word, is_capital) &&
                      std::ranges::any_of(word, is_small);
  return is_variable || is_key || contains(word, "://") || match_form({"--%w"}, word);
}

// Runtimes also log what they were given, and another writer can finish their line.
size_t start_of_users_data(std::string_view text, size_t from, const Wording& vendor) {
  static const Wording::Forms openings{"{\"", "{'", "['", "[\""};
  for (size_t at = from; at < text.size();) {
    const std::string_view word = word_at(text, at);
    const auto name = match_form(vendor.names, text.substr(at));
    if (match_form(openings, text.substr(at)) ||
        (!name && looks_given(word, at > 0 && text[at - 1] == ' ') && !is_known_text(word)))
      return at;
    at += name.value_or(std::max<size_t>(word.size(), 1));
  }
  return text.size();
}

bool owns_its_line(const Head& head, std::string_view message, LineSource source) {
  if (!head.names_known_logger) return false;
  switch (head.kind) {
    case HeadKind::kLine: return true;
    case HeadKind::kKernel: return source == LineSource::kKernel;
    case HeadKind::kMessage:
      // Where the message is a known one, its words tell where it ends.
      return source == LineSource::kFile && !match_form(head.vendor->phrases, trim(message)) &&
             reads_like_a_vendor(message);
    default: return false;
  }
}

// A report's lines have no head: they are indented, and end in the place that wrote them.
std::optional<size_t> start_of_report_line(std::string_view line, const Head& head) {
  const auto closing = find_form(head.vendor->closings, line);
  if (head.kind != HeadKind::kPhrase || !closing) return std::nullopt;
  const size_t indent = line.rfind(kReportIndent, head.at.start);
  if (indent == std::string_view::npos) return std::nullopt;
  const size_t start = indent + kReportIndent.size();
  return reads_like_a_vendor(line.substr(start, closing->end - start)) ? std::optional(start) : std::nullopt;
}

// Up to a control character, a secret's label, or the vendor's closing.
std::string_view possible_extent(std::string_view text, const Wording& vendor) {
  text = text.substr(0, kLongestVendorText);
  const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t'; };
  text = {text.begin(), std::ranges::find_if(text, is_control)};
  if (const auto closing = find_form(vendor.closings, text)) text = text.substr(0, closing->end);
  return text.substr(0, start_of_first_secret(text));
}

std::string quotes_opened_in(std::string_view before) {
  std::string quotes;
  if (contains(before, "\"")) quotes += "\"\\";
  if (contains(before, "'")) quotes += "'\\";
  return quotes;
}

}  // namespace

std::optional<std::string> vendor_text(std::string_view line, LineSource source) {
  auto head = find_head(line);
  if (!head) return std::nullopt;
  if (const auto start = start_of_report_line(line, *head)) {
    line.remove_prefix(*start);
    head = Head{head->vendor, HeadKind::kLine};
  }
  const std::string_view before = without_launchers_prefix(line.substr(0, head->at.start));
  const bool is_logged = head->kind == HeadKind::kLine || head->kind == HeadKind::kMessage;
  // Only an exception carries a logger's line on; other words before one may announce a quotation.
  const std::string_view lead = is_logged && !contains(before, "Error: ") ? "" : lead_in(before);

  const std::string_view rest = line.substr(head->at.start - lead.size());
  const std::string_view text = possible_extent(rest, *head->vendor);
  const size_t message = std::min(lead.size() + head->at.end - head->at.start, text.size());
  size_t end = start_of_users_data(text, message, *head->vendor);
  if (lead.size() != before.size() || !owns_its_line(*head, text.substr(message, end - message), source)) {
    // From the phrase's start as well, since a name can begin inside it.
    const std::string quotes = quotes_opened_in(before);
    end = std::max(end_of_known_words(text.substr(0, end), message, *head->vendor, quotes),
                   end_of_known_words(text.substr(0, end), lead.size(), *head->vendor, quotes));
  }
  if (trim(rest.substr(end)).empty()) return printable(trim(rest), kLongestVendorText);
  std::string_view kept = trim(text.substr(0, end));
  kept = kept.substr(0, kept.find_last_not_of(" \"'[({") + 1);
  if (kept.empty()) return std::nullopt;
  return printable(kept, kLongestVendorText).append(" ").append(kOmission);
}

bool is_vendors_name(std::string_view name) {
  return std::ranges::any_of(builtin_collectors(), [&](const CollectorSpec& vendor) {
    return match_form(vendor.wording.names, name) == name.size();
  });
}

}  // namespace npud
