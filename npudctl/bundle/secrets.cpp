#include "npudctl/bundle/secrets.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace npud {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kKeyCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_-";
constexpr std::string_view kValueEnds = " \t\r\n\"'\0"sv;

struct Secret {
  size_t start = 0;
  size_t end = 0;
};

size_t first_of(std::string_view text, std::string_view characters, size_t from) {
  return std::min(text.find_first_of(characters, from), text.size());
}

size_t first_not_of(std::string_view text, std::string_view characters, size_t from) {
  return std::min(text.find_first_not_of(characters, from), text.size());
}

bool names_a_secret(std::string_view key) {
  constexpr auto kEndings = std::to_array<std::string_view>(
      {"password",    "passwd",        "passphrase", "secret",     "token",      "apikey",      "api_key",
       "api-key",     "access_key",    "access-key", "secret_key", "secret-key", "private_key", "credential",
       "credentials", "authorization", "cookie",     "_pass",      "-pass",      "_pwd",        "prompt"});
  return std::ranges::any_of(kEndings, [&](std::string_view ending) { return key.ends_with(ending); });
}

bool is_issued_token(std::string_view word) {
  constexpr auto kPrefixes = std::to_array<std::string_view>(
      {"hf_", "ghp_", "gho_", "github_pat_", "glpat-", "sk-", "xoxb-", "akia"});
  return word.size() >= 20 &&
         std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

// What ends the value at `start`, which moves past an opening quote or bracket.
std::string_view ends_of_value(std::string_view text, std::string_view key, size_t& start) {
  switch (text[start++]) {
    case '"': return "\"\n\0"sv;
    case '\'': return "'\n\0"sv;
    case '[': return "]\n\0"sv;
    default: --start;
  }
  if (key.ends_with("prompt")) return "\n\0"sv;
  return key.ends_with("authorization") || key == "cookie" ? kValueEnds.substr(2) : kValueEnds;
}

// After `key=`, `"key": "`, `'key': [`, `--key `, `'--key', '` or `Bearer `.
std::optional<Secret> value_of(std::string_view text, std::string_view key, size_t key_end) {
  const size_t mark = first_not_of(text, "\"' ", key_end);
  const bool is_option = key.starts_with("--");
  const bool assigned =
      mark < text.size() && (text[mark] == '=' || text[mark] == ':' || (is_option && text[mark] == ','));
  if (!assigned && !is_option && key != "bearer") return std::nullopt;
  size_t start = assigned ? first_not_of(text, " \t", mark + 1) : key_end + 1;
  if (start >= text.size()) return std::nullopt;
  const std::string_view ends = ends_of_value(text, key, start);
  const size_t end = first_of(text, ends, start);
  // Language models report figures "per token".
  if (end == start || (key == "token" && parse_number(text.substr(start, end - start)))) return std::nullopt;
  return Secret{start, end};
}

// A password can hold @ and /, so with one the login runs to the address's last @.
std::optional<Secret> login_at(std::string_view text, size_t start) {
  const std::string_view address = text.substr(start, first_of(text, kValueEnds, start) - start);
  const std::string_view authority = address.substr(0, address.find('/'));
  const size_t end = (contains(authority, ":") ? address : authority).rfind('@');
  return end == std::string_view::npos ? std::nullopt : std::optional(Secret{start, start + end});
}

// As crypt(3) and htpasswd write them: `$2y$10$...`.
std::optional<Secret> password_hash_at(std::string_view text, size_t start, size_t end) {
  constexpr auto kSchemes =
      std::to_array<std::string_view>({"2a", "2b", "2y", "5", "6", "y", "apr1", "argon2i", "argon2id"});
  constexpr size_t kShortestHash = 30;
  if (start == 0 || text[start - 1] != '$' || !text.substr(end).starts_with('$') ||
      std::ranges::count(kSchemes, text.substr(start, end - start)) == 0) {
    return std::nullopt;
  }
  const size_t hash_end = first_of(text, kValueEnds, end);
  return hash_end - end < kShortestHash ? std::nullopt : std::optional(Secret{start - 1, hash_end});
}

// An excerpt of a log can start or end inside a key.
std::optional<Secret> private_key_at(std::string_view text, size_t start, size_t end) {
  const std::string_view word = text.substr(start, end - start);
  if ((word != "-----begin" && word != "-----end") || !contains(text.substr(end, 30), "private key"))
    return std::nullopt;
  if (word == "-----begin") {
    const std::string_view excerpt = text.substr(0, text.find("\n\n== ", end));
    return Secret{start, std::min(excerpt.find("-----end", end), excerpt.size())};
  }
  const size_t other = text.substr(0, start).find_last_not_of("abcdefghijklmnopqrstuvwxyz0123456789+/= \r\n");
  const size_t body = other == std::string_view::npos ? 0 : first_of(text, "\n", other);
  return body < start ? std::optional(Secret{body, start}) : std::nullopt;
}

// What the word from `start` to `end` of the lower-cased text introduces, or is.
std::optional<Secret> secret_at(std::string_view text, size_t start, size_t end) {
  const std::string_view word = text.substr(start, end - start);
  if (is_issued_token(word)) return Secret{start, end};
  if (names_a_secret(word) || word == "bearer") return value_of(text, word, end);
  if (const auto key = private_key_at(text, start, end)) return key;
  if (const auto hash = password_hash_at(text, start, end)) return hash;
  return text.substr(end).starts_with("://") ? login_at(text, end + 3) : std::nullopt;
}

}  // namespace

size_t start_of_first_secret(std::string_view text) {
  const std::string lower = lower_case(text);
  for (size_t at = first_of(lower, kKeyCharacters, 0); at < lower.size();) {
    const size_t end = first_not_of(lower, kKeyCharacters, at);
    if (const auto secret = secret_at(lower, at, end)) return std::min(at, secret->start);
    at = first_of(lower, kKeyCharacters, end);
  }
  return text.size();
}

std::string without_secrets(std::string_view text) {
  const std::string lower = lower_case(text);
  std::string result;
  size_t copied = 0;
  for (size_t at = first_of(lower, kKeyCharacters, 0); at < lower.size();) {
    size_t end = first_not_of(lower, kKeyCharacters, at);
    if (const auto secret = secret_at(lower, at, end); secret && secret->end > copied) {
      result.append(text.substr(copied, std::max(secret->start, copied) - copied)).append("REMOVED");
      copied = end = secret->end;
    }
    at = first_of(lower, kKeyCharacters, end);
  }
  return result.append(text.substr(copied));
}

}  // namespace npud
