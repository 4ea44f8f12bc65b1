#pragma once

#include <array>
#include <concepts>
#include <cstdint>

#include "core/kernel/curve.h"
#include "core/kernel/secret.h"

namespace pairing::core {

// For each lane, where its integer lies in memory.
template <class K>
using Sources = std::array<const Limb*, K::kLanes>;
template <class K>
using Sinks = std::array<Limb*, K::kLanes>;

// A kernel does arithmetic modulo one curve's p, on kLanes numbers at once and in constant time. Nothing above it
// touches a limb. R is its Montgomery radix.
//
// A Value of bound B is as large as a sum of B reduced values. The product of bounds A and B is a Wide of bound A B.
// The kernel states its limits, and the types of core/field check every formula against them as it compiles. Wides
// wrap around, so only one that is reduced must be within its limit.
//
// An output may be the same as the first input of Combine, or as any input of Normalize or Select, but as no other.
template <class K>
concept Kernel = requires(typename K::Value* value, typename K::Wide* wide, Mask mask) {
  typename K::Curve;
  { K::kMaxOperand } -> std::convertible_to<int64_t>;  // The largest bound of a factor.
  { K::kMaxWide } -> std::convertible_to<int64_t>;     // The largest bound that Reduce takes.
  K::kRadixSquared;                                    // R^2 mod p, as limbs.

  // out[i] = the sum of weight * input[i], for i below a count. A lazy kernel lets bounds add up, to at most kMaxSum,
  // until Normalize. Any other takes and gives reduced values, and has Sum to add without reducing.
  { K::kLazy } -> std::convertible_to<bool>;
  K::template Combine<1, 3, -2>(value, value, value);
  K::template Combine<1, 3, -2>(wide, wide, wide);

  K::MulWide(wide, value, value);
  K::SquareWide(wide, value);
  K::template Reduce<1>(value, wide);  // out[i] = wide[i] / R, for i below a count.

  // The rest take reduced values. Load and Store move integers in [0, p), and know nothing of R.
  K::Load(value, Sources<K>{});
  K::Store(Sinks<K>{}, value);
  K::Select(value, mask, value, value);
  { K::IsZero(value) } -> std::same_as<Mask>;
};

// A kernel may also offer these fused operations, which core/field otherwise composes from the ones above:
//   Mul, Square                   a b / R, of reduced values
//   Fp2Mul, Fp2Square, Fp2MulWide, Fp2SquareWide    the same on two coefficients, where i^2 = -1
//   ReduceAndAdd<count, m, n>     m wide / R + n a, reduced; the output may be a

}  // namespace pairing::core
