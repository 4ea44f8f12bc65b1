#include "client/program/connection_flags.h"

#include <string>
#include <vector>

#include "absl/flags/flag.h"

ABSL_FLAG(std::vector<std::string>, server, pairing::client::Options().servers,
          "HOST:PORT, or several IP:PORT with commas between");
ABSL_FLAG(absl::Duration, timeout, pairing::client::Options().timeout, "The deadline of each call, such as 500ms");
ABSL_FLAG(bool, allow_plaintext, false, "Do without TLS even if the server is not on loopback");
ABSL_FLAG(bool, tls, false, "Use TLS. Each of the flags below implies it");
ABSL_FLAG(std::string, tls_ca, "", "PEM file of the authorities to trust, in place of the system's");
ABSL_FLAG(std::string, tls_cert, "", "PEM file of the client's certificate, for mutual TLS");
ABSL_FLAG(std::string, tls_key, "", "PEM file of that certificate's private key");
ABSL_FLAG(std::string, tls_server_name, "", "The name in the server's certificate, if not the host in --server");

namespace pairing::client {

Options OptionsFromFlags() {
  Options options;
  options.servers = absl::GetFlag(FLAGS_server);
  options.timeout = absl::GetFlag(FLAGS_timeout);
  options.allow_plaintext = absl::GetFlag(FLAGS_allow_plaintext);
  const TlsOptions tls = {.ca_file = absl::GetFlag(FLAGS_tls_ca),
                          .cert_file = absl::GetFlag(FLAGS_tls_cert),
                          .key_file = absl::GetFlag(FLAGS_tls_key),
                          .server_name = absl::GetFlag(FLAGS_tls_server_name)};
  if (absl::GetFlag(FLAGS_tls) || tls != TlsOptions()) options.tls = tls;
  return options;
}

}  // namespace pairing::client
