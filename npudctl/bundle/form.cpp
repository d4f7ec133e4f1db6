#include "npudctl/bundle/form.h"

#include "core/base/text.h"

namespace npud {
namespace {

bool is_one_of(char c, std::string_view characters) {
  return characters.find(c) != std::string_view::npos;
}

bool fits_placeholder(char placeholder, char c) {
  switch (placeholder) {
    case 'd':
    case '#': return is_digit(c);
    case 'x': return is_digit(c) || is_one_of(c, "abcdefABCDEF");
    case 'w': return is_digit(c) || is_ascii_letter(c) || c == '_';
    case 'n': return is_digit(c) || is_ascii_letter(c) || is_one_of(c, "_.:/#+-");
    case 't': return is_digit(c) || is_one_of(c, " :.,-");
    case 'p': return c >= ' ' && c != ')';
    case 'c': return is_digit(c) || (c >= 'A' && c <= 'Z');
    case 'l': return is_one_of(c, "FEWIDTV");
    default: return c == ' ';
  }
}

size_t longest_fill(char placeholder) {
  if (is_one_of(placeholder, "#cl")) return 1;
  return is_one_of(placeholder, "wn") ? 200 : 40;
}

std::optional<size_t> match_one_form(std::string_view form, std::string_view text) {
  const std::string_view literal = form.substr(0, form.find('%'));
  if (!text.starts_with(literal)) return std::nullopt;
  if (literal.size() == form.size()) return literal.size();
  const char placeholder = form.at(literal.size() + 1);
  const size_t limit = std::min(text.size(), literal.size() + longest_fill(placeholder));
  size_t end = literal.size();
  while (end < limit && fits_placeholder(placeholder, text[end])) ++end;
  for (const size_t least = literal.size() + (placeholder == '_' ? 0 : 1); end + 1 > least; --end) {
    if (const auto rest = match_one_form(form.substr(literal.size() + 2), text.substr(end)))
      return end + *rest;
  }
  return std::nullopt;
}

bool is_inside_word(std::string_view text, size_t at) {
  return at > 0 && fits_placeholder('w', text[at - 1]) && fits_placeholder('w', text[at]);
}

}  // namespace

std::optional<size_t> match_form(const std::vector<std::string_view>& forms, std::string_view text) {
  for (const std::string_view form : forms) {
    if (const auto length = match_one_form(form, text)) return length;
  }
  return std::nullopt;
}

std::optional<FormMatch> find_form(const std::vector<std::string_view>& forms, std::string_view text,
                                   bool starts_word) {
  std::optional<FormMatch> first;
  for (const std::string_view form : forms) {
    const size_t lead = form.starts_with("%l") ? 1 : 0;
    const std::string_view literal = form.substr(2 * lead, form.find('%', 2 * lead) - (2 * lead));
    for (size_t at = text.find(literal, lead); at != std::string_view::npos;
         at = text.find(literal, at + 1)) {
      const size_t start = at - lead;
      if (first && start >= first->start) break;
      if (starts_word && is_inside_word(text, start)) continue;
      if (const auto length = match_one_form(form, text.substr(start))) first = {start, start + *length};
    }
  }
  return first;
}

}  // namespace npud
