#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/kernel/curve.h"

namespace pairing::core {

// Plain integers, lowest limb first: one number, or the coefficients of an element.
using Limbs = std::vector<Limb>;

// Adds the bytes into a number that is zero and large enough.
void ReadBigEndian(std::string_view bytes, Limb* number);

// Arithmetic modulo an odd number that is known only at run time, for the few operations outside the hot loops.
// Operands and results have the modulus's number of limbs, and are below it.
class Modulus {
 public:
  explicit Modulus(std::span<const Limb> modulus);

  Limbs Add(std::span<const Limb> a, std::span<const Limb> b) const;
  Limbs Multiply(std::span<const Limb> a, std::span<const Limb> b) const;
  // The remainder of a big-endian number with at most twice as many limbs.
  Limbs Reduce(std::string_view bytes) const;

 private:
  // a b / R, where only b need be below the modulus.
  Limbs MontgomeryProduct(const Limb* a, const Limb* b) const;
  // For a number of one more limb that is below twice the modulus.
  Limbs SubtractOnce(Limbs number) const;

  std::span<const Limb> modulus_;
  size_t size_;
  Limb negative_inverse_ = 1;
  Limbs radix_squared_;
};

}  // namespace pairing::core
