#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernel/curve.h"

// Tools for computing on secrets without branching on them.
namespace pairing::core {

// Hides a value from the optimiser, which could otherwise turn arithmetic on a mask back into a branch.
inline Limb Opaque(Limb value) {
  asm("" : "+r"(value));
  return value;
}

// All ones if the lowest bit is set, else zero.
inline Limb Spread(Limb bit) { return Opaque(0 - (bit & 1)); }

// 1 if the value is zero, else 0.
inline Limb ZeroBit(Limb value) { return Opaque(~value & (value - 1)) >> 63; }

// One secret truth value for each lane of a kernel. Bits above the last lane mean nothing.
struct Mask {
  Limb bits = 0;

  friend Mask operator&(Mask a, Mask b) { return {a.bits & b.bits}; }
  friend Mask operator|(Mask a, Mask b) { return {a.bits | b.bits}; }
  friend Mask operator~(Mask a) { return {~a.bits}; }
};

// States that these bytes may be known: whether a point is valid or the identity, or a cache key. It does nothing,
// except in the constant-time test, which replaces it to tell Valgrind.
void Declassify(const void* data, size_t size);

inline bool Reveal(Limb bit) {
  bit &= 1;
  Declassify(&bit, sizeof bit);
  return bit != 0;
}

}  // namespace pairing::core
