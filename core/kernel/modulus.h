#pragma once

#include <span>
#include <string_view>

#include "core/kernel/integer.h"

namespace pairing::core {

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
  Limbs Fold(Limbs number) const;

  std::span<const Limb> modulus_;
  size_t size_;
  Limb negative_inverse_;
  Limbs radix_squared_;
};

}  // namespace pairing::core
