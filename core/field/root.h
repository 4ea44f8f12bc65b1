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

template <class F>
struct Root {
  F root, inverse;  // Of x where it is a square, and else of x times the field's non-residue.
  Mask is_square;
};

// Tonelli and Shanks. With p - 1 = 2^s q, it keeps inverse^2 x = error, and drives the error from order 2^(s - 1) to 1.
template <class K>
[[gnu::noinline]] Root<Fp<K>> RootOf(const Fp<K>& x) {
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
  return {inverse * Select(is_square, x, x * Constant<Fp<K>, C::kRootFactors>(2)), inverse, is_square};
}

template <class K>
Fp<K> SquareRoot(const Fp<K>& x) {
  return RootOf(x).root;
}

// The root of c0 + c1 t, where t^2 = z. With n^2 the norm and d = (c0 + n) / 2, it is s + (c1 / 2s) t if d = s^2,
// and (c1 z / 2s) + (s / z) t if d z = s^2. Where c1 = 0, n may be -c0 and d zero: then d = c0 serves.
template <class F>
std::array<F, 2> QuadraticRoot(const F& c0, const F& c1, const F& norm, const F& z, const F& z_inverse) {
  const auto& half = Constant<Fp<KernelOf<F>>, CurveOf<F>::kHalf>();
  const F d = (c0 + SquareRoot(norm)) * half;
  const Root<F> s = RootOf(Select(IsZero(d), c0, d));
  const F other = c1 * s.inverse * half;
  return {Select(s.is_square, s.root, other * z), Select(s.is_square, other, s.root * z_inverse)};
}

template <class K>
Fp2<K> SquareRoot(const Fp2<K>& x) {
  const Fp<K>& beta = Constant<Fp<K>, K::Curve::kRootFactors>(2);
  static const Fp<K> kBetaInverse = Invert(beta);
  const auto [real, imaginary] = QuadraticRoot(Fp<K>{x.c[0]}, Fp<K>{x.c[1]}, SplitNorm(x).norm, beta, kBetaInverse);
  return {real.c[0], imaginary.c[0]};
}

template <class K>
Root<Fp2<K>> RootOf(const Fp2<K>& x) {
  const Fp2<K> plain = SquareRoot(x);
  const Mask is_square = Equal(Square(plain), x);
  const Fp2<K> root = Select(is_square, plain, SquareRoot<K>(Shift(x)));
  return {root, Invert(root), is_square};
}

template <class K>
Quadratic<Fp2<K>> SquareRoot(const Quadratic<Fp2<K>>& x) {
  const Fp2<K> xi = Shift(One<Fp2<K>>());
  const auto [low, high] = QuadraticRoot(x.c0, x.c1, SplitNorm(x).norm, xi, Invert(xi));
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
