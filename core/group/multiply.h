#pragma once

#include <vector>

#include "core/group/point.h"

namespace pairing::core {

// [scalar]point in constant time, by fixed windows. Each lane has its own scalar, which is below 2^bits.
template <class F>
Projective<F> Multiply(const Affine<F>& point, const Sources<KernelOf<F>>& scalars, int bits) {
  constexpr int kWindow = 4;
  std::vector<Projective<F>> multiples = {Identity<F>(), ToProjective(point)};
  for (size_t i = 2; i < 1 << kWindow; ++i) {
    multiples.push_back(i % 2 == 0 ? Double(multiples[i / 2]) : multiples[i - 1] + multiples[1]);
  }
  Projective<F> result = Identity<F>();
  for (int at = (bits - 1) / kWindow * kWindow; at >= 0; at -= kWindow) {
    Projective<F> chosen = multiples[0];
    for (Limb i = 1; i < multiples.size(); ++i) {
      Mask match;
      for (size_t lane = 0; lane < scalars.size(); ++lane) {
        match.bits |= ZeroBit((scalars[lane][at / 64] >> (at % 64)) % (1 << kWindow) ^ i) << lane;
      }
      chosen = Select(match, multiples[i], chosen);
    }
    result = result + chosen;
    for (int i = 0; at > 0 && i < kWindow; ++i) result = Double(result);
  }
  return result;
}

}  // namespace pairing::core
