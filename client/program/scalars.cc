#include "client/program/scalars.h"

#include <stdexcept>
#include <utility>

namespace pairing::client {
namespace {

// Given a prime modulus, OpenSSL fails only when memory runs out or a precondition is broken.
void Require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("OpenSSL's modular arithmetic failed");
}

}  // namespace

absl::StatusOr<Scalars> Scalars::Modulo(const std::string& r, uint64_t seed) {
  BIGNUM* parsed = nullptr;
  const int digits = BN_dec2bn(&parsed, r.c_str());
  Number order(parsed, BN_free);
  if (digits == 0 || BN_is_odd(parsed) == 0) return absl::InternalError("the server reports no usable group order");
  return Scalars(std::move(order), seed);
}

Scalars::Scalars(Number r, uint64_t seed) : r_(std::move(r)), scratch_(BN_CTX_new(), BN_CTX_free), generator_(seed) {
  Require(scratch_ != nullptr);
}

std::string Scalars::Zero() const { return Encode(Decode("")); }

std::string Scalars::Random() {
  // With 128 spare bits, reduction leaves no bias that could be seen.
  std::string bytes(BN_num_bytes(r_.get()) + 16, '\0');
  for (char& byte : bytes) byte = static_cast<char>(generator_());
  const Number value = Decode(bytes);
  Require(BN_nnmod(value.get(), value.get(), r_.get(), scratch_.get()) == 1);
  return Encode(value);
}

std::string Scalars::Add(const std::string& a, const std::string& b) const {
  const Number sum = Decode(a);
  Require(BN_mod_add(sum.get(), sum.get(), Decode(b).get(), r_.get(), scratch_.get()) == 1);
  return Encode(sum);
}

std::string Scalars::Subtract(const std::string& a, const std::string& b) const {
  const Number difference = Decode(a);
  Require(BN_mod_sub(difference.get(), difference.get(), Decode(b).get(), r_.get(), scratch_.get()) == 1);
  return Encode(difference);
}

std::string Scalars::Multiply(const std::string& a, const std::string& b) const {
  const Number product = Decode(a);
  Require(BN_mod_mul(product.get(), product.get(), Decode(b).get(), r_.get(), scratch_.get()) == 1);
  return Encode(product);
}

std::string Scalars::Divide(const std::string& a, const std::string& b) const {
  const Number inverse(BN_mod_inverse(nullptr, Decode(b).get(), r_.get(), scratch_.get()), BN_free);
  Require(inverse != nullptr);
  return Multiply(a, Encode(inverse));
}

Scalars::Number Scalars::Decode(const std::string& bytes) {
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  Number number(BN_bin2bn(data, static_cast<int>(bytes.size()), nullptr), BN_free);
  Require(number != nullptr);
  return number;
}

std::string Scalars::Encode(const Number& reduced) const {
  const int size = BN_num_bytes(r_.get());
  std::string bytes(size, '\0');
  Require(BN_bn2binpad(reduced.get(), reinterpret_cast<unsigned char*>(bytes.data()), size) == size);
  return bytes;
}

}  // namespace pairing::client
