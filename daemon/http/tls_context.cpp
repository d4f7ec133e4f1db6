#include "daemon/http/tls_context.h"

#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <algorithm>

#include "core/base/text.h"

namespace npud {
namespace {

template <auto Free>
struct FreedBy {
  void operator()(auto* object) const { Free(object); }
};
template <typename Object, auto Free>
using Owned = std::unique_ptr<Object, FreedBy<Free>>;
using Certificates = std::vector<std::shared_ptr<X509>>;

Error tls_error(const std::string& origin, const std::string& what) {
  const char* reason = ::ERR_reason_error_string(::ERR_peek_last_error());
  ::ERR_clear_error();
  return {ErrorKind::kParse,
          origin + ": " + what + (reason == nullptr ? "" : std::string(" (") + reason + ")")};
}

Owned<BIO, ::BIO_free> reader_of(const Pem& pem) {
  return Owned<BIO, ::BIO_free>(::BIO_new_mem_buf(pem.text.data(), static_cast<int>(pem.text.size())));
}

// OpenSSL would otherwise ask on the terminal.
int no_passphrase(char*, int, int, void*) {
  return -1;
}

Result<Certificates> read_certificates(const Pem& pem) {
  Certificates certificates;
  const auto reader = reader_of(pem);
  while (X509* certificate = ::PEM_read_bio_X509(reader.get(), nullptr, no_passphrase, nullptr))
    certificates.emplace_back(certificate, ::X509_free);
  if (certificates.empty() || ERR_GET_REASON(::ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    return tls_error(pem.origin, "expected certificates in PEM form");
  }
  ::ERR_clear_error();
  return certificates;
}

MaybeError use_identity(SSL_CTX* context, const TlsConfig& config) {
  const auto chain = read_certificates(config.certificate);
  if (!chain) return chain.error();
  bool usable = ::SSL_CTX_use_certificate(context, chain->front().get()) == 1;
  for (size_t i = 1; usable && i < chain->size(); ++i)
    usable = ::SSL_CTX_ctrl(context, SSL_CTRL_CHAIN_CERT, 1, (*chain)[i].get()) == 1;
  if (!usable) return tls_error(config.certificate.origin, "the certificate cannot be used");

  const Owned<EVP_PKEY, ::EVP_PKEY_free> key(
      ::PEM_read_bio_PrivateKey(reader_of(config.key).get(), nullptr, no_passphrase, nullptr));
  if (!key) return tls_error(config.key.origin, "expected a private key in PEM form, without a passphrase");
  if (::X509_check_private_key(chain->front().get(), key.get()) != 1 ||
      ::SSL_CTX_use_PrivateKey(context, key.get()) != 1) {
    return tls_error(config.key.origin, "the key does not belong to the certificate");
  }
  return std::nullopt;
}

MaybeError use_client_rules(SSL_CTX* context, const TlsConfig& config) {
  using enum ClientAuth;
  if (config.client_auth == kNone) return std::nullopt;
  const bool required = config.client_auth == kRequireAny || config.client_auth == kRequireAndVerify;
  const SSL_verify_cb accept_any = [](int, X509_STORE_CTX*) { return 1; };
  ::SSL_CTX_set_verify(context, SSL_VERIFY_PEER | (required ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0),
                       config.client_auth >= kVerifyIfGiven ? nullptr : accept_any);
  if (!config.client_ca.given()) return std::nullopt;
  const auto authorities = read_certificates(config.client_ca);
  if (!authorities) return authorities.error();
  X509_STORE* store = ::SSL_CTX_get_cert_store(context);
  ::X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);  // As in Go, the CA need not be a root.
  for (const auto& authority : *authorities) {
    ::X509_STORE_add_cert(store, authority.get());
    ::SSL_CTX_add_client_CA(context, authority.get());
  }
  return std::nullopt;
}

MaybeError use_algorithms(SSL_CTX* context, const TlsConfig& config) {
  std::vector<std::string> ciphers;
  for (const auto& [origin, name] : config.cipher_suites) {
    const std::string cipher = ::OPENSSL_cipher_name(name.c_str());
    if (cipher.starts_with("TLS_")) continue;  // Those of TLS 1.3 are always on, as in the toolkit.
    if (::SSL_CTX_set_cipher_list(context, cipher.c_str()) != 1) {
      ::ERR_clear_error();
      return tls_error(origin, "expected a name such as TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, found \"" +
                                   printable(name, 60) + "\"");
    }
    ciphers.push_back(cipher);
  }
  if (ciphers.empty()) {  // Forward secrecy, and CBC only for versions that have nothing better.
    ciphers = {"ECDHE+AESGCM", "ECDHE+CHACHA20"};
    if (config.min_version < TlsVersion::k12) ciphers.emplace_back("ECDHE+AES");
  }
  ::SSL_CTX_set_cipher_list(context, join(ciphers, ":").c_str());
  if (std::string curves = join(config.curves, ":");
      !curves.empty() && ::SSL_CTX_ctrl(context, SSL_CTRL_SET_GROUPS_LIST, 0, curves.data()) != 1) {
    return tls_error("tls_server_config.curve_preferences", "expected each curve once");
  }
  return std::nullopt;
}

void use_protocol(SSL_CTX* context, const TlsConfig& config) {
  const auto number = [](TlsVersion version) { return TLS1_VERSION + static_cast<int>(version); };
  SSL_CTX_set_min_proto_version(context, number(config.min_version));
  SSL_CTX_set_max_proto_version(context, number(config.max_version));
  ::SSL_CTX_set_security_level(context, config.min_version < TlsVersion::k12 ? 0 : 2);
  // A scraper keeps its connection, so resuming sessions would only cost memory.
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  ::SSL_CTX_set_num_tickets(context, 0);
  ::SSL_CTX_set_options(context, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  if (config.prefer_server_cipher_suites) ::SSL_CTX_set_options(context, SSL_OP_CIPHER_SERVER_PREFERENCE);
}

// Empty for a kind of name that the toolkit does not compare.
std::string text_of(const GENERAL_NAME* name) {
  int type = 0;
  const auto* value = static_cast<const ASN1_STRING*>(::GENERAL_NAME_get0_value(name, &type));
  if (type != GEN_DNS && type != GEN_EMAIL && type != GEN_URI && type != GEN_IPADD) return "";
  std::string bytes(reinterpret_cast<const char*>(::ASN1_STRING_get0_data(value)),
                    static_cast<size_t>(::ASN1_STRING_length(value)));
  if (type != GEN_IPADD) return bytes;
  std::array<char, INET6_ADDRSTRLEN> address{};
  if (bytes.size() == 4 || bytes.size() == 16)
    ::inet_ntop(bytes.size() == 4 ? AF_INET : AF_INET6, bytes.data(), address.data(), address.size());
  return address.data();
}

}  // namespace

Result<std::shared_ptr<const TlsContext>> TlsContext::make(const TlsConfig& config) {
  // The host's openssl.cnf is meant for another build of OpenSSL, and may name modules of that one.
  ::OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, nullptr);
  ::ERR_clear_error();
  auto made = std::make_shared<TlsContext>();
  made->context_.reset(::SSL_CTX_new(::TLS_server_method()), ::SSL_CTX_free);
  if (!made->context_) return tls_error("tls_server_config", "OpenSSL cannot start");
  made->allowed_names_ = config.client_allowed_sans;
  use_protocol(made->native(), config);
  for (const auto use : {use_identity, use_client_rules, use_algorithms}) {
    if (auto error = use(made->native(), config)) return *error;
  }
  return std::shared_ptr<const TlsContext>(made);
}

bool TlsContext::allows_client(SSL* connection) const {
  if (allowed_names_.empty()) return true;
  const X509* certificate = ::SSL_get0_peer_certificate(connection);
  if (certificate == nullptr) return false;
  const Owned<GENERAL_NAMES, ::GENERAL_NAMES_free> names(
      static_cast<GENERAL_NAMES*>(::X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)));
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    if (std::ranges::count(allowed_names_, text_of(sk_GENERAL_NAME_value(names.get(), i))) > 0) return true;
  }
  return false;
}

}  // namespace npud
