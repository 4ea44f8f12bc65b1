#pragma once

#include <algorithm>

#include "core/kernel/integer.h"

namespace pairing::core {

// The routines of ScalarKernel in plain C++. ScalarLayout in core/generate/layout.py explains the fold.
template <class Curve>
class PortableRoutines {
 public:
  [[gnu::noinline]] static void Add(Limb* out, const Limb* a, const Limb* b) {
    Limb sum[kLimbs + 1];
    sum[kLimbs] = AddLimbs(sum, a, b, kLimbs);
    SubtractOnce(out, sum, kModulus, kLimbs);
  }

  [[gnu::noinline]] static void Sub(Limb* out, const Limb* a, const Limb* b) {
    const Limb borrow = SubtractLimbs(out, a, b, kLimbs);
    AddLimbs(out, out, kModulus, kLimbs, Spread(borrow));
  }

  [[gnu::noinline]] static void Sum(Limb* out, const Limb* a, const Limb* b) { AddLimbs(out, a, b, kLimbs); }
  [[gnu::noinline]] static void WideAdd(Limb* out, const Limb* a, const Limb* b) { AddLimbs(out, a, b, kWide); }
  [[gnu::noinline]] static void WideSub(Limb* out, const Limb* a, const Limb* b) { SubtractLimbs(out, a, b, kWide); }

  [[gnu::noinline]] static void AddScaled(Limb* out, const Limb* a, const Limb* b, Limb factor) {
    Limb sum[kLimbs + 1];
    sum[kLimbs] = AddProduct(sum, a, b, factor, kLimbs);
    Fold(out, sum);
  }

  [[gnu::noinline]] static void WideAddScaled(Limb* out, const Limb* a, const Limb* b, Limb factor) {
    AddProduct(out, a, b, factor, kWide);
  }

  [[gnu::noinline]] static void MulWide(Limb* out, const Limb* a, const Limb* b) {
    std::fill_n(out, kWide, 0);
    for (int i = 0; i < kLimbs; ++i) out[kLimbs + i] = AddProduct(out + i, out + i, a, b[i], kLimbs);
  }

  static void SquareWide(Limb* out, const Limb* a) { MulWide(out, a, a); }

  [[gnu::noinline]] static void Reduce(Limb* out, const Limb* wide) {
    Limb quotient[kLimbs + 1];
    DivideByRadix(quotient, wide);
    Fold(out, quotient);
  }

  [[gnu::noinline]] static void Mul(Limb* out, const Limb* a, const Limb* b) {
    Limb product[kWide], quotient[kLimbs + 1];
    MulWide(product, a, b);
    DivideByRadix(quotient, product);
    SubtractOnce(out, quotient, kModulus, kLimbs);
  }

  static void Square(Limb* out, const Limb* a) { Mul(out, a, a); }

 private:
  using Layout = Curve::ScalarLayout;
  static constexpr int kLimbs = Curve::kLimbs;
  static constexpr int kWide = Layout::kWideLimbs;
  static constexpr const Limb* kModulus = Curve::kModulus.data();

  // The next three pass signed numbers of kLimbs + 1 limbs. This one is wide / R modulo p, and at most p above it.
  static void DivideByRadix(Limb* out, const Limb* wide) {
    Limb low[2 * kLimbs];
    std::copy_n(wide, kLimbs, low);
    for (int i = 0; i < kLimbs; ++i) {
      low[kLimbs + i] = AddProduct(low + i, low + i, kModulus, low[i] * Layout::kNegativeInverse, kLimbs);
    }
    const Limb top = kWide > 2 * kLimbs ? wide[kWide - 1] : Spread(wide[kWide - 1] >> 63);
    out[kLimbs] = top + AddLimbs(out, low + kLimbs, wide + kLimbs, kLimbs);
  }

  static void Fold(Limb* out, Limb* number) {
    AddLimbs(number, number, Layout::kFoldOffset.data(), kLimbs + 1);
    constexpr int kAt = Layout::kEstimateShift / 64;
    const auto top =
        static_cast<Limb>((DoubleLimb{number[kAt + 1]} << 64 | number[kAt]) >> Layout::kEstimateShift % 64);
    const auto quotient = static_cast<Limb>(DoubleLimb{top} * Layout::kReciprocal >> (63 + Layout::kEstimateBits));
    Limb multiple[kLimbs + 1] = {};
    multiple[kLimbs] = AddProduct(multiple, multiple, kModulus, quotient, kLimbs);
    SubtractLimbs(number, number, multiple, kLimbs + 1);
    SubtractOnce(out, number, kModulus, kLimbs);
  }
};

}  // namespace pairing::core
