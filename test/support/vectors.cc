#include "test/support/vectors.h"

#include <openssl/crypto.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <stdexcept>

namespace pairing::test {
namespace {

nlohmann::json ReadJson(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot open " + path.string());
  return nlohmann::json::parse(file);
}

}  // namespace

const nlohmann::json& Vectors(std::string_view curve) {
  static std::mutex mutex;
  static std::map<std::string, nlohmann::json> files;
  const std::lock_guard lock(mutex);
  nlohmann::json& vectors = files[std::string(curve)];
  if (vectors.is_null()) vectors = ReadJson(std::filesystem::path(PAIRING_VECTORS_DIR) / curve += ".json");
  return vectors;
}

std::optional<nlohmann::json> PublicVectors(const std::filesystem::path& relative_path) {
  const char* directory = std::getenv("PAIRING_PUBLIC_VECTORS");  // NOLINT(concurrency-mt-unsafe): no test sets it
  if (directory == nullptr) return std::nullopt;
  return ReadJson(directory / relative_path);
}

std::string FromHex(const std::string& hex) {
  std::string bytes(hex.size() / 2, '\0');
  auto* out = reinterpret_cast<unsigned char*>(bytes.data());
  if (OPENSSL_hexstr2buf_ex(out, bytes.size(), nullptr, hex.c_str(), '\0') != 1) {
    throw std::invalid_argument("not hex: " + hex);
  }
  return bytes;
}

std::string ToHex(std::string_view bytes) {
  std::string hex;
  for (const unsigned char byte : bytes) hex += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return hex;
}

}  // namespace pairing::test
