#pragma once

#include <openssl/bn.h>

#include <cstdint>
#include <memory>
#include <random>
#include <string>

#include "absl/status/statusor.h"

namespace pairing::client {

// The integers modulo a group order r, as scalars in the standard encoding. It is for making test input: the random
// values follow from the seed, and the arithmetic takes variable time. Not thread-safe.
class Scalars {
 public:
  // `r` is a prime, in decimal.
  static absl::StatusOr<Scalars> Modulo(const std::string& r, uint64_t seed);

  std::string Zero() const;
  std::string Random();
  std::string Add(const std::string& a, const std::string& b) const;
  std::string Subtract(const std::string& a, const std::string& b) const;
  std::string Multiply(const std::string& a, const std::string& b) const;
  std::string Divide(const std::string& a, const std::string& b) const;  // b is not zero.

 private:
  using Number = std::unique_ptr<BIGNUM, decltype(&BN_free)>;

  Scalars(Number r, uint64_t seed);
  static Number Decode(const std::string& bytes);
  std::string Encode(const Number& reduced) const;

  Number r_;
  std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> scratch_;
  std::mt19937_64 generator_;
};

}  // namespace pairing::client
