#pragma once

#include "core/field/fp2.h"

// Unreduced products in Fp13 = Fp[w]/(w^13 - beta).
namespace pairing::core {

// out[0, 2N - 1) = a b, for polynomials of N coefficients, by Karatsuba. With TopKnown, the last is already in place.
//
// With a = a0 + a1 w^h, the product is L + (M - L - H) w^h + H w^2h, for L = a0 b0, H = a1 b1 and
// M = (a0 + a1)(b0 + b1). The upper half of L and the lower half of H meet in two places, which share their difference.
// For an odd N, the top coefficients of M and L are equal. 13 coefficients take 63 products.
template <class K, int N, bool Squaring, bool TopKnown = false>
void MulPolynomials(typename K::Wide* out, const typename K::Value* a, const typename K::Value* b) {
  if constexpr (N == 1) {
    if constexpr (!TopKnown) Squaring ? K::SquareWide(out, a) : K::MulWide(out, a, b);
  } else if constexpr (N == 2 && Squaring) {
    typename K::Value twice;
    AddFactors<K>(&twice, a, a);
    K::SquareWide(&out[0], a);
    K::MulWide(&out[1], &twice, a + 1);
    if constexpr (!TopKnown) K::SquareWide(&out[2], a + 1);
  } else {
    constexpr int kLow = (N + 1) / 2, kHigh = N / 2;
    constexpr bool kOdd = kLow > kHigh;
    typename K::Value a_sum[kLow], b_sum[kLow];
    typename K::Wide middle[2 * kLow - 1];
    typename K::Wide* const high = out + 2 * kLow;
    MulPolynomials<K, kLow, Squaring>(out, a, b);
    MulPolynomials<K, kHigh, Squaring, TopKnown>(high, a + kLow, b + kLow);
    AddFactors<K, kHigh>(a_sum, a, a + kLow);
    if constexpr (!Squaring) AddFactors<K, kHigh>(b_sum, b, b + kLow);
    if constexpr (kOdd) {
      a_sum[kHigh] = a[kHigh];
      if constexpr (!Squaring) b_sum[kHigh] = b[kHigh];
      middle[2 * kHigh] = out[2 * kHigh];
    }
    MulPolynomials<K, kLow, Squaring, kOdd>(middle, a_sum, Squaring ? a_sum : b_sum);

    // H has 2 kHigh - 1 coefficients, of which these many lie in its upper half.
    constexpr int kUpper = std::max(0, 2 * kHigh - 1 - kLow);
    if constexpr (2 * kHigh > kLow) {
      K::template Combine<1, 1, -1, -1>(out + 2 * kLow - 1, middle + kLow - 1, out + kLow - 1, high + kLow - 1);
    } else {
      K::template Combine<1, 1, -1>(out + 2 * kLow - 1, middle + kLow - 1, out + kLow - 1);
    }
    if constexpr (kLow > 1) {
      typename K::Wide shared[kLow - 1];
      K::template Combine<kLow - 1, 1, -1>(shared, high, out + kLow);
      K::template Combine<kLow - 1, 1, -1, -1>(out + kLow, middle, out, shared);
      if constexpr (kUpper > 0) K::template Combine<kUpper, 1, 1, -1>(high, middle + kLow, shared, high + kLow);
      if constexpr (kUpper < kHigh - 1) {
        K::template Combine<kHigh - 1 - kUpper, 1, 1>(high + kUpper, middle + kLow + kUpper, shared + kUpper);
      }
    }
  }
}

template <class K, bool Squaring>
[[gnu::noinline]] void Fp13MulWide(typename K::Wide* out, const typename K::Value* a, const typename K::Value* b) {
  static_assert(Fp13<K>::kOperandGrowth <= K::kMaxOperand, "the sums must stay unreduced for the terms to cancel");
  typename K::Wide product[25];
  MulPolynomials<K, 13, Squaring>(product, a, b);
  K::template Combine<12, 1, K::Curve::kBeta>(out, product, product + 13);
  out[12] = product[12];
}

template <class K>
inline constexpr int64_t kFp13Growth = 1 + 12 * Magnitude(K::Curve::kBeta);

template <class K, int64_t A, int64_t B>
auto MulWide(const Narrow<K, 13, A>& a, const Narrow<K, 13, B>& b) {
  static_assert(FitsAsFactor<Narrow<K, 13, A>> && FitsAsFactor<Narrow<K, 13, B>>);
  Wide<K, 13, kFp13Growth<K> * A * B> out;
  Fp13MulWide<K, false>(out.c, a.c, b.c);
  return out;
}

template <class K, int64_t A>
auto SquareWide(const Narrow<K, 13, A>& a) {
  static_assert(FitsAsFactor<Narrow<K, 13, A>>);
  Wide<K, 13, kFp13Growth<K> * A * A> out;
  Fp13MulWide<K, true>(out.c, a.c, a.c);
  return out;
}

// The constant coefficient of a b.
template <class K>
Fp<K> ConstantOfProduct(const Fp13<K>& a, const Fp13<K>& b) {
  Wide<K, 1, kFp13Growth<K>> sum;
  K::MulWide(sum.c, a.c, b.c);
  for (int i = 1; i < 13; ++i) {
    typename K::Wide term;
    K::MulWide(&term, &a.c[i], &b.c[13 - i]);
    K::template Combine<1, 1, K::Curve::kBeta>(sum.c, sum.c, &term);
  }
  return Reduce(sum);
}

}  // namespace pairing::core
