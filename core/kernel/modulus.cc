#include "core/kernel/modulus.h"

#include <utility>

namespace pairing::core {

Modulus::Modulus(std::span<const Limb> modulus)
    : modulus_(modulus),
      size_(modulus.size()),
      negative_inverse_(0 - InverseOfOddLimb(modulus[0])),
      radix_squared_(size_) {
  radix_squared_[0] = 1;
  for (size_t bit = 0; bit < 2 * 64 * size_; ++bit) radix_squared_ = Add(radix_squared_, radix_squared_);
}

Limbs Modulus::Add(std::span<const Limb> a, std::span<const Limb> b) const {
  Limbs sum(size_ + 1);
  sum[size_] = AddLimbs(sum.data(), a.data(), b.data(), size_);
  return Fold(std::move(sum));
}

Limbs Modulus::Multiply(std::span<const Limb> a, std::span<const Limb> b) const {
  return MontgomeryProduct(MontgomeryProduct(a.data(), b.data()).data(), radix_squared_.data());
}

// low + high R = (low R^2 / R) / R + high R^2 / R
Limbs Modulus::Reduce(std::string_view bytes) const {
  Limb halves[2 * kMostLimbs] = {};
  constexpr Limb kOne[kMostLimbs] = {1};
  ReadBigEndian(bytes, halves);
  return Add(MontgomeryProduct(MontgomeryProduct(halves, radix_squared_.data()).data(), kOne),
             MontgomeryProduct(halves + size_, radix_squared_.data()));
}

Limbs Modulus::MontgomeryProduct(const Limb* a, const Limb* b) const {
  Limb low[2 * kMostLimbs] = {}, carries[kMostLimbs];
  for (size_t i = 0; i < size_; ++i) low[size_ + i] = AddProduct(low + i, low + i, a, b[i], size_);
  // A row's carry belongs above the low half, so no later quotient depends on it.
  for (size_t i = 0; i < size_; ++i) {
    carries[i] = AddProduct(low + i, low + i, modulus_.data(), low[i] * negative_inverse_, size_);
  }
  Limbs result(size_ + 1);
  result[size_] = AddLimbs(result.data(), low + size_, carries, size_);
  return Fold(std::move(result));
}

Limbs Modulus::Fold(Limbs number) const {
  SubtractOnce(number.data(), number.data(), modulus_.data(), size_);
  number.pop_back();
  return number;
}

}  // namespace pairing::core
