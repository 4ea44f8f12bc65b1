#pragma once

#include <gmpxx.h>
#include <gtest/gtest.h>

#include <span>
#include <string>
#include <vector>

#include "core/batch/backend.h"
#include "core/kernel/curve.h"

// GMP as the reference for kernels.
namespace pairing::core {

using Big = mpz_class;

inline Big Bit(size_t position) { return Big(1) << position; }

inline Big Mod(const Big& x, const Big& modulus) {
  Big remainder;
  mpz_mod(remainder.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t());
  return remainder;
}

inline Big Inverse(const Big& x, const Big& modulus) {
  Big inverse;
  return mpz_invert(inverse.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t()) != 0 ? inverse : Big(0);
}

inline Big FromLimbs(std::span<const Limb> limbs) {
  Big x;
  mpz_import(x.get_mpz_t(), limbs.size(), -1, sizeof(Limb), 0, 0, limbs.data());
  return x;
}

// In two's complement.
inline void ToLimbs(const Big& x, std::span<Limb> limbs) {
  std::ranges::fill(limbs, 0);
  mpz_export(limbs.data(), nullptr, -1, sizeof(Limb), 0, 0, Mod(x, Bit(64 * limbs.size())).get_mpz_t());
}

// Numbers below the limit that make carries run far, or stop just short, and a few seeded random ones.
inline std::vector<Big> BoundaryValues(const Big& limit) {
  std::vector<Big> values = {0, 1, 2, limit - 1, limit - 2, limit / 2, limit / 2 + 1};
  for (size_t bit = 64; Bit(bit) < limit; bit += 64) {
    for (const Big& near : {Bit(bit), Big(Bit(bit) - 1), Big(limit - Bit(bit)), Big((limit >> bit << bit) - 1)}) {
      values.push_back(near);
    }
  }
  gmp_randclass random(gmp_randinit_mt);
  random.seed(1);
  for (int i = 0; i < 6; ++i) values.emplace_back(random.get_z_range(limit));
  return values;
}

inline bool Supported(Backend backend) { return std::ranges::count(SupportedBackends(), backend) > 0; }

}  // namespace pairing::core
