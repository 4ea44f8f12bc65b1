#pragma once

#include <optional>
#include <string>

namespace pairing::server {

// Paths of PEM files.
struct TlsFiles {
  std::string cert;
  std::string key;
  std::string client_ca;  // If set, a client must show a certificate that it signed.
};

// What is wrong with the files as they are now, if anything. gRPC would start with bad ones and fail every handshake.
std::optional<std::string> FindProblem(const TlsFiles& files);

}  // namespace pairing::server
