#pragma once

#include <array>
#include <span>

#include "core/field/inverse.h"

// Square roots, in constant time. Of a non-square they return some other element: square the result to tell.
namespace pairing::core {

// x^exponent, for a public exponent, by sliding windows.
template <class F>
[[gnu::noinline]] F Power(const F& x, std::span<const Limb> exponent) {
  constexpr int kWindow = 5;
  std::array<F, 1 << (kWindow - 1)> odd_powers = {x};
  const F square = Square(x);
  for (size_t i = 1; i < odd_powers.size(); ++i) odd_powers[i] = odd_powers[i - 1] * square;

  const auto bit = [&](int i) { return exponent[i / 64] >> (i % 64) & 1; };
  F result = One<F>();
  bool started = false;
  for (int top = 64 * static_cast<int>(exponent.size()) - 1; top >= 0;) {
    int bottom = bit(top) ? std::max(0, top - kWindow + 1) : top;
    while (bottom < top && !bit(bottom)) ++bottom;
    size_t window = 0;
    for (; top >= bottom; --top) {
      window = 2 * window + bit(top);
      if (started) result = Square(result);
    }
    if (window != 0) result = started ? result * odd_powers[window / 2] : odd_powers[window / 2];
    started = started || window != 0;
  }
  return result;
}

// The element whose root makes the next level of a tower: beta, or xi. On BW13 it is just some non-square.
template <class F>
F NonResidue() {
  if constexpr (F::kDegree == 1) {
    return Constant<F, CurveOf<F>::kRootFactors>(2);
  } else {
    return Shift(One<F>());
  }
}

template <class F>
struct Root {
  F root;  // Of x where it is a square, and else of x times the field's non-residue.
  Mask is_square;
};

template <class K>
struct RootInFp : Root<Fp<K>> {
  Fp<K> inverse;
};

// Tonelli and Shanks. With p - 1 = 2^s q, it keeps inverse^2 x = error, and drives the error from order 2^(s - 1) to 1.
template <class K>
[[gnu::noinline]] RootInFp<K> RootOf(const Fp<K>& x) {
  using C = K::Curve;
  const auto to_power_of_two = [](Fp<K> y, int squarings) {
    for (int i = 0; i < squarings; ++i) y = Square(y);
    return y;
  };
  Fp<K> inverse = Power(x, C::kRootExponent);
  Fp<K> error = Square(inverse) * x;
  const Mask is_square = ~IsZero(to_power_of_two(error, C::kTwoAdicity - 1) + One<Fp<K>>());
  Fp<K> unity = Constant<Fp<K>, C::kRootFactors>(1);
  inverse = Select(is_square, inverse, inverse * Constant<Fp<K>, C::kRootFactors>(0));
  error = Select(is_square, error, error * unity);
  for (int order = C::kTwoAdicity - 1; order > 0; --order) {
    const Mask done = Equal(to_power_of_two(error, order - 1), One<Fp<K>>());
    inverse = Select(done, inverse, inverse * unity);
    unity = Square(unity);
    error = Select(done, error, error * unity);
  }
  return {{inverse * Select(is_square, x, x * NonResidue<Fp<K>>()), is_square}, inverse};
}

template <class K>
const Fp<K>& InverseOf(const RootInFp<K>& s) {
  return s.inverse;
}
template <class F>
F InverseOf(const Root<F>& s) {
  return Invert(s.root);
}

// The root of c0 + c1 t, where t^2 = z, given a root n of its norm. With d = (c0 + n) / 2, it is s + (c1 / 2s) t if
// d = s^2, and (c1 z / 2s) + (s / z) t if d z = s^2. Where c1 = 0, n may be -c0 and d zero: then d = c0 serves.
template <class F>
std::array<F, 2> QuadraticRoot(const F& c0, const F& c1, const F& n) {
  static const F kZ = NonResidue<F>(), kZInverse = Invert(kZ);
  const auto& half = Constant<Fp<KernelOf<F>>, CurveOf<F>::kHalf>();
  const F d = (c0 + n) * half;
  const auto s = RootOf(Select(IsZero(d), c0, d));
  const F other = c1 * InverseOf(s) * half;
  return {Select(s.is_square, s.root, other * kZ), Select(s.is_square, other, s.root * kZInverse)};
}

// An element is a square if its norm is. If not, a root of beta N(x) gives one of N(xi x).
template <class K>
[[gnu::noinline]] Root<Fp2<K>> RootOf(const Fp2<K>& x) {
  static const Fp<K> kToShifted = RootOf(SplitNorm(NonResidue<Fp2<K>>()).norm * Invert(NonResidue<Fp<K>>())).root;
  const Root<Fp<K>> n = RootOf(SplitNorm(x).norm);
  const Fp2<K> square = Select(n.is_square, x, Shift(x));
  const auto [real, imaginary] =
      QuadraticRoot(Fp<K>{square.c[0]}, Fp<K>{square.c[1]}, Select(n.is_square, n.root, n.root * kToShifted));
  return {{real.c[0], imaginary.c[0]}, n.is_square};
}

template <class F>
  requires(F::kDegree <= 2)
F SquareRoot(const F& x) {
  return RootOf(x).root;
}

template <class K>
Quadratic<Fp2<K>> SquareRoot(const Quadratic<Fp2<K>>& x) {
  const auto [low, high] = QuadraticRoot<Fp2<K>>(x.c0, x.c1, SquareRoot(SplitNorm(x).norm));
  return {low, high};
}

// With n = 1 + p + ... + p^12, x^n is the norm, and x^((n + 1) / 2) squares to x times it.
// (n - 1) / 2 = (p + p^3 + ... + p^11)(p + 1) / 2.
template <class K>
Fp13<K> SquareRoot(const Fp13<K>& x) {
  const Fp13<K> base = Power(x, K::Curve::kHalf);
  Fp13<K> power = x;
  for (int n = 1; n < 13; n += 2) power = power * Frobenius(base, n);
  return power * RootOf(SplitNorm(x).norm).inverse;
}

}  // namespace pairing::core
