#pragma once

#include "core/field/element.h"

// Unreduced products in Fp, and in Fp2 = Fp[i]/(i^2 - beta).
namespace pairing::core {

template <class T>
concept FitsAsFactor = T::kBound * T::kOperandGrowth <= KernelOf<T>::kMaxOperand || T::kBound == 1;

template <class K, int64_t A, int64_t B>
[[gnu::always_inline]] inline auto MulWide(const Narrow<K, 1, A>& a, const Narrow<K, 1, B>& b) {
  static_assert(A <= K::kMaxOperand && B <= K::kMaxOperand);
  Wide<K, 1, A * B> out;
  K::MulWide(out.c, a.c, b.c);
  return out;
}

template <class K, int64_t A>
[[gnu::always_inline]] inline auto SquareWide(const Narrow<K, 1, A>& a) {
  static_assert(A <= K::kMaxOperand);
  Wide<K, 1, A * A> out;
  K::SquareWide(out.c, a.c);
  return out;
}

// An element of Fp2 or Fp13 times one of Fp.
template <class K, int Degree, int64_t A, int64_t B>
  requires(Degree > 1)
auto MulWide(const Narrow<K, Degree, A>& a, const Narrow<K, 1, B>& b) {
  static_assert(A <= K::kMaxOperand && B <= K::kMaxOperand);
  Wide<K, Degree, A * B> out;
  for (int i = 0; i < Degree; ++i) K::MulWide(&out.c[i], &a.c[i], b.c);
  return out;
}

// Karatsuba's sum, inside one element. Where p has no spare bit, it is reduced.
template <class K, int Count = 1>
[[gnu::always_inline]] inline void AddFactors(typename K::Value* out, const typename K::Value* a,
                                              const typename K::Value* b) {
  if constexpr (K::kLazy || K::kMaxOperand == 1) {
    K::template Combine<Count, 1, 1>(out, a, b);
  } else {
    K::template Sum<Count>(out, a, b);
  }
}

template <class K>
[[gnu::noinline]] void Fp2MulWide(typename K::Wide* out, const typename K::Value* a, const typename K::Value* b) {
  typename K::Value a_sum, b_sum;
  typename K::Wide high;
  AddFactors<K>(&a_sum, &a[0], &a[1]);
  AddFactors<K>(&b_sum, &b[0], &b[1]);
  K::MulWide(&out[0], &a[0], &b[0]);
  K::MulWide(&high, &a[1], &b[1]);
  K::MulWide(&out[1], &a_sum, &b_sum);
  K::template Combine<1, 1, -1, -1>(&out[1], &out[1], &out[0], &high);
  K::template Combine<1, 1, K::Curve::kBeta>(&out[0], &out[0], &high);
}

template <class K>
[[gnu::noinline]] void Fp2SquareWide(typename K::Wide* out, const typename K::Value* a) {
  typename K::Value twice;
  AddFactors<K>(&twice, &a[0], &a[0]);
  K::MulWide(&out[1], &twice, &a[1]);
  if constexpr (K::Curve::kBeta == -1) {
    typename K::Value sum, difference;
    AddFactors<K>(&sum, &a[0], &a[1]);
    K::template Combine<1, 1, -1>(&difference, &a[0], &a[1]);
    K::MulWide(&out[0], &sum, &difference);
  } else {
    typename K::Wide high;
    K::SquareWide(&out[0], &a[0]);
    K::SquareWide(&high, &a[1]);
    K::template Combine<1, 1, K::Curve::kBeta>(&out[0], &out[0], &high);
  }
}

// The bound of a product in Fp2: a0 b0 + beta a1 b1 is the larger coefficient. A kernel that is not lazy may reduce
// or offset a factor on the way, so it counts each of Karatsuba's four terms.
template <class K>
inline constexpr int64_t kFp2Growth = (K::kLazy ? 1 : 5) + Magnitude(K::Curve::kBeta);

template <class K, int64_t A, int64_t B>
[[gnu::always_inline]] inline auto MulWide(const Narrow<K, 2, A>& a, const Narrow<K, 2, B>& b) {
  static_assert(FitsAsFactor<Narrow<K, 2, A>> && FitsAsFactor<Narrow<K, 2, B>>);
  Wide<K, 2, kFp2Growth<K> * A * B> out;
  if constexpr (requires { K::Fp2MulWide(out.c, a.c, b.c); }) {
    K::Fp2MulWide(out.c, a.c, b.c);
  } else {
    Fp2MulWide<K>(out.c, a.c, b.c);
  }
  return out;
}

template <class K, int64_t A>
[[gnu::always_inline]] inline auto SquareWide(const Narrow<K, 2, A>& a) {
  static_assert(K::kLazy ? FitsAsFactor<Narrow<K, 2, A>> : A == 1);
  Wide<K, 2, kFp2Growth<K> * A * A> out;
  if constexpr (requires { K::Fp2SquareWide(out.c, a.c); }) {
    K::Fp2SquareWide(out.c, a.c);
  } else {
    Fp2SquareWide<K>(out.c, a.c);
  }
  return out;
}

// (Real + Imaginary i) x, for small constants.
template <int Real, int Imaginary, OfDegree<2> X>
[[gnu::always_inline]] inline auto TimesGaussian(const X& x) {
  using K = KernelOf<X>;
  constexpr int kCrossed = Imaginary * K::Curve::kBeta;
  typename Combination<(Magnitude(Real) + Magnitude(kCrossed)) * X::kBound, X>::Type out;
  K::template Combine<1, Real, kCrossed>(&out.c[0], &x.c[0], &x.c[1]);
  K::template Combine<1, Imaginary, Real>(&out.c[1], &x.c[0], &x.c[1]);
  return out;
}

// xi x
template <OfDegree<2> X>
[[gnu::always_inline]] inline auto Shift(const X& x) {
  return TimesGaussian<CurveOf<X>::kXi[0], CurveOf<X>::kXi[1]>(x);
}

// a + Sign xi x
template <int Sign = 1, OfDegree<2> A, OfDegree<2> X>
[[gnu::always_inline]] inline auto AddShifted(const A& a, const X& x) {
  using K = KernelOf<X>;
  constexpr int kReal = Sign * K::Curve::kXi[0], kImaginary = Sign * K::Curve::kXi[1];
  constexpr int kCrossed = kImaginary * K::Curve::kBeta;
  typename Combination<A::kBound + (Magnitude(kReal) + Magnitude(kCrossed)) * X::kBound, A, X>::Type out;
  K::template Combine<1, 1, kReal, kCrossed>(&out.c[0], &a.c[0], &x.c[0], &x.c[1]);
  K::template Combine<1, 1, kImaginary, kReal>(&out.c[1], &a.c[1], &x.c[0], &x.c[1]);
  return out;
}

template <class K>
Fp2<K> Conjugate(const Fp2<K>& x) {
  Fp2<K> out;
  out.c[0] = x.c[0];
  K::template Combine<1, -1>(&out.c[1], &x.c[1]);
  return out;
}

}  // namespace pairing::core
