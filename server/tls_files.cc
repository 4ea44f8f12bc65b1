#include "server/tls_files.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <memory>
#include <system_error>

namespace pairing::server {
namespace {

// The first error that OpenSSL queued is the cause. The later ones are its callers giving up.
std::string Problem(const std::string& flag, const std::string& path, const std::string& wanted) {
  const auto error = ERR_get_error();
  ERR_clear_error();
  std::string problem = flag + ": cannot use " + path + " as " + wanted;
  if (ERR_SYSTEM_ERROR(error)) return problem + ": " + std::generic_category().message(ERR_GET_REASON(error));
  if (const char* reason = ERR_reason_error_string(error)) return problem + ": " + reason;
  return problem;
}

}  // namespace

std::optional<std::string> FindProblem(const TlsFiles& files) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  // Without this, OpenSSL asks at the terminal for the passphrase of an encrypted key.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return -1; });
  ERR_clear_error();
  if (SSL_CTX_use_certificate_chain_file(context.get(), files.cert.c_str()) != 1) {
    return Problem("--tls_cert", files.cert, "a PEM certificate chain");
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), files.key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return Problem("--tls_key", files.key, "the unencrypted PEM key of --tls_cert");
  }
  if (!files.client_ca.empty() && SSL_CTX_load_verify_file(context.get(), files.client_ca.c_str()) != 1) {
    return Problem("--tls_client_ca", files.client_ca, "PEM certificates");
  }
  return std::nullopt;
}

}  // namespace pairing::server
