#include "daemon/web/password_gate.h"

#include <crypt.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <cstring>

#include "core/base/text.h"

namespace npud {
namespace {

constexpr size_t kMostWaiting = 32;
constexpr size_t kMostRemembered = 256;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// What is remembered of a password. With the hash in it, a changed password is checked anew.
std::string fingerprint(const Credentials& credentials, const std::string& hash) {
  const std::string text = hash + credentials.user + ":" + credentials.password;
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  ::OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, nullptr);
  if (::SHA256(bytes_of(text), text.size(), reinterpret_cast<unsigned char*>(digest.data())) == nullptr) {
    throw std::runtime_error("OpenSSL has no SHA-256");
  }
  return digest;
}

bool matches_hash(const std::string& password, const std::string& hash) {
  const auto scratch = std::make_unique<crypt_data>();
  const char* result = ::crypt_rn(password.c_str(), hash.c_str(), scratch.get(), sizeof(crypt_data));
  return result != nullptr && std::strlen(result) == hash.size() &&
         ::CRYPTO_memcmp(result, hash.data(), hash.size()) == 0;
}

}  // namespace

std::optional<Credentials> parse_basic_authorization(std::string_view header) {
  const auto words = split_words(header);
  if (words.size() != 2 || lower_case(words[0]) != "basic" || words[1].size() % 4 != 0) return std::nullopt;
  const std::string_view encoded = words[1];
  std::string text(encoded.size(), '\0');
  const int length = ::EVP_DecodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes_of(encoded),
                                       static_cast<int>(encoded.size()));
  if (length < 3) return std::nullopt;
  text.resize(static_cast<size_t>(length) - (encoded.ends_with("==") ? 2 : size_t{encoded.ends_with('=')}));
  const size_t colon = text.find(':');
  // crypt would take a NUL for the password's end.
  if (colon == std::string::npos || text.find('\0') != std::string::npos) return std::nullopt;
  return Credentials{text.substr(0, colon), text.substr(colon + 1)};
}

void PasswordGate::check(const Credentials& credentials, const std::map<std::string, std::string>& hashes,
                         Answer answer) {
  const auto entry = hashes.find(credentials.user);
  const bool user_exists = entry != hashes.end();
  // An unknown user costs as much time as a known one, so that timing does not tell them apart.
  const std::string& hash = (user_exists ? entry : hashes.begin())->second;
  std::string key = fingerprint(credentials, hash) + (user_exists ? "+" : "-");
  if (const auto verdict = recall(key)) return answer(*verdict);
  if (waiting_.size() >= kMostWaiting) return answer(Verdict::kBusy);
  waiting_.push_back({std::move(key), {credentials.password, hash}, user_exists, std::move(answer)});
  if (waiting_.size() == 1) start_next();
}

std::optional<PasswordGate::Verdict> PasswordGate::recall(const std::string& key) const {
  if (right_.contains(key)) return Verdict::kRight;
  return wrong_.contains(key) ? std::optional(Verdict::kWrong) : std::nullopt;
}

void PasswordGate::start_next() {
  if (!worker_) {
    worker_.emplace("passwords", [attempt = running_](Deadline&) {
      attempt->matches = matches_hash(attempt->password, attempt->hash);
    });
    worker_->schedule(std::nullopt, std::chrono::minutes(1));
  }
  *running_ = waiting_.front().attempt;
  worker_->request([this] { post_([this] { finish_first(); }); });
}

void PasswordGate::finish_first() {
  std::set<std::string>& results = running_->matches && waiting_.front().user_exists ? right_ : wrong_;
  *running_ = {};
  if (results.size() >= kMostRemembered) results.clear();
  results.insert(waiting_.front().key);

  std::vector<std::pair<Answer, Verdict>> decided;
  for (Waiting& one : std::exchange(waiting_, {})) {
    if (const auto verdict = recall(one.key)) {
      decided.emplace_back(std::move(one.answer), *verdict);
    } else {
      waiting_.push_back(std::move(one));
    }
  }
  if (!waiting_.empty()) start_next();
  for (const auto& [answer, verdict] : decided) answer(verdict);
}

}  // namespace npud
