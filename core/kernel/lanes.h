#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/kernel/integer.h"
#include "core/kernel/kernel.h"

namespace pairing::core {

// The kernel of several independent numbers in SIMD lanes. Include the header of `Simd` first, for PAIRING_SIMD.
//
// Limbs are signed, and far narrower than their 64-bit lanes, so sums need no carries. A wide value is the columns of
// a product, also uncarried. LaneLayout in core/generate/layout.py gives the meaning of a bound, and derives the
// limits.
template <class C, class Simd, class Layout = C::LaneLayout>
class LaneKernel {
  using Vector = Simd::Vector;
  static constexpr int kLimbs = Layout::kLimbs;
  static constexpr int kBits = Layout::kBits;
  static constexpr int kColumns = 2 * kLimbs - 1;

 public:
  using Curve = C;
  static constexpr int kLanes = Simd::kLanes;
  static constexpr bool kLazy = true;
  static constexpr int64_t kMaxOperand = Layout::kMaxOperand;
  static constexpr int64_t kMaxSum = Layout::kMaxSum;
  static constexpr int64_t kMaxWide = Layout::kMaxWide;
  static constexpr auto& kRadixSquared = Layout::kRadixSquared;

  // It has copy operations of its own for two reasons: they use whole vectors, and GCC 12 can misalign the temporary
  // that takes a returned value if its type is trivially copyable.
  template <int Size>
  struct alignas(sizeof(Vector)) Vectors {
    Vector limb[Size];

    Vectors() = default;
    Vectors(const Vectors& other) { *this = other; }
    [[PAIRING_SIMD, gnu::noinline]] Vectors& operator=(const Vectors& other) {  // NOLINT(*-self-assignment)
#pragma GCC unroll 64
      for (int j = 0; j < Size; ++j) limb[j] = other.limb[j];
      return *this;
    }
  };
  using Value = Vectors<kLimbs>;
  using Wide = Vectors<kColumns>;

  template <int Count, int... Weights, class T, class... Inputs>
  [[PAIRING_SIMD, gnu::noinline]] static void Combine(T* out, const Inputs*... inputs) {
#pragma GCC unroll 1
    for (int i = 0; i < Count; ++i) {
#pragma GCC unroll 64
      for (size_t j = 0; j < sizeof(T) / sizeof(Vector); ++j)
        out[i].limb[j] = (Times<Weights>(inputs[i].limb[j]) + ...);
    }
  }

  // Takes away the nearest multiple of p, and carries.
  template <int Count>
  [[PAIRING_SIMD, gnu::noinline]] static void Normalize(Value* out, const Value* in) {
#pragma GCC unroll 1
    for (int i = 0; i < Count; ++i) {
      const Vector* limb = in[i].limb;
      const Vector top = ((limb[kLimbs - 1] << kBits) + limb[kLimbs - 2]) >> Layout::kEstimateShift;
      const Vector quotient = (Simd::Multiply(top, Splat(Layout::kReciprocal)) + (Limb{1} << 31)) >> 32;
      Carry carry;
#pragma GCC unroll 64
      for (int j = 0; j < kLimbs; ++j) {
        const Vector column = limb[j] - Simd::Multiply(quotient, kModulus.limb[j]);
        out[i].limb[j] = j + 1 < kLimbs ? carry.SignedDigit(column) : carry.Last(column);
      }
    }
  }

  [[PAIRING_SIMD, gnu::noinline]] static void MulWide(Wide* out, const Value* a, const Value* b) {
    MulColumns<0>(out->limb, a->limb, b->limb);
  }

  [[PAIRING_SIMD, gnu::noinline]] static void SquareWide(Wide* out, const Value* a) {
#pragma GCC unroll 64
    for (int column = 0; column < kColumns; ++column) {
      Vector sum = {};
#pragma GCC unroll 64
      for (int i = std::max(0, column - kLimbs + 1); 2 * i < column; ++i) {
        sum += Simd::Multiply(a->limb[i], a->limb[column - i]);
        Simd::Settle(sum);
      }
      sum += sum;
      if (column % 2 == 0) sum += Simd::Multiply(a->limb[column / 2], a->limb[column / 2]);
      out->limb[column] = sum;
    }
  }

  template <int Count>
  static void Reduce(Value* out, const Wide* wide) {
    for (int i = 0; i < Count; ++i) ReduceOne(out + i, wide + i);
  }

  [[PAIRING_SIMD, gnu::noinline]] static void Load(Value* out, const std::array<const Limb*, kLanes>& from) {
    Vector words[C::kLimbs + 2] = {};
#pragma GCC unroll 64
    for (int i = 0; i < C::kLimbs; ++i) {
#pragma GCC unroll 8
      for (int lane = 0; lane < kLanes; ++lane) words[i][lane] = from[lane][i];
    }
    Carry carry;
#pragma GCC unroll 64
    for (int j = 0; j < kLimbs; ++j) {
      const int word = j * kBits / 64, bit = j * kBits % 64;
      Vector digit = words[word] >> bit;
      if (bit + kBits > 64) digit |= words[word + 1] << (64 - bit);
      out->limb[j] = j + 1 < kLimbs ? carry.SignedDigit(digit & kDigitMask) : carry.Last(digit & kDigitMask);
    }
  }

  [[PAIRING_SIMD, gnu::noinline]] static void Store(const std::array<Limb*, kLanes>& to, const Value* a) {
    Value small;
    Normalize<1>(&small, a);
    // Add p, so that the number is in (0, 2p) and has unsigned digits.
    Vector words[C::kLimbs + 2] = {};
    Carry carry;
#pragma GCC unroll 64
    for (int j = 0; j < kLimbs; ++j) {
      const int word = j * kBits / 64, bit = j * kBits % 64;
      const Vector digit = carry.UnsignedDigit(small.limb[j] + kModulus.limb[j]);
      words[word] |= digit << bit;
      if (bit + kBits > 64) words[word + 1] |= digit >> (64 - bit);
    }
    for (int lane = 0; lane < kLanes; ++lane) {
      Limb number[C::kLimbs], less_p[C::kLimbs];
      for (int i = 0; i < C::kLimbs; ++i) number[i] = words[i][lane];
      const Limb borrow = SubtractLimbs(less_p, number, C::kModulus.data(), C::kLimbs);
      SelectLimbs(to[lane], borrow & ~words[C::kLimbs][lane], number, less_p, C::kLimbs);
    }
  }

  [[PAIRING_SIMD, gnu::noinline]] static Mask IsZero(const Value* a) {
    Value small;
    Normalize<1>(&small, a);  // Below p in magnitude, so only zero digits make zero.
    Vector any = {};
    for (const Vector& limb : small.limb) any |= limb;
    Mask zero;
    for (int lane = 0; lane < kLanes; ++lane) zero.bits |= ZeroBit(any[lane]) << lane;
    return zero;
  }

  [[PAIRING_SIMD, gnu::noinline]] static void Select(Value* out, Mask mask, const Value* if_set,
                                                     const Value* otherwise) {
    Vector chosen = {};
    for (int lane = 0; lane < kLanes; ++lane) chosen[lane] = Spread(mask.bits >> lane);
#pragma GCC unroll 64
    for (int j = 0; j < kLimbs; ++j) out->limb[j] = (if_set->limb[j] & chosen) | (otherwise->limb[j] & ~chosen);
  }

 private:
  static constexpr Limb kDigitMask = (Limb{1} << kBits) - 1;

  // A constant in every lane, to be read from memory as an operand.
  struct alignas(sizeof(Vector)) Constant {
    Vector limb[kLimbs];
  };
  static constexpr Constant Splat(const std::array<int64_t, kLimbs>& digits) {
    return [&]<size_t... J>(std::index_sequence<J...>) {
      return Constant{{(Vector{} + static_cast<Limb>(digits[J]))...}};
    }(std::make_index_sequence<kLimbs>());
  }
  [[PAIRING_SIMD, gnu::always_inline]] static Vector Splat(int64_t number) {
    return Vector{} + static_cast<Limb>(number);
  }
  static constexpr Constant kModulus = Splat(Layout::kModulus);
  static constexpr Constant kLimbInverse = Splat(Layout::kLimbInverse);

  template <int Weight>
  [[PAIRING_SIMD, gnu::always_inline]] static Vector Times(Vector x) {
    if constexpr (Weight < 0) return -Times<-Weight>(x);
    if constexpr (Weight == 0) return Vector{};
    if constexpr (Weight > 0) return (x << __builtin_ctz(Weight)) + Times<Weight&(Weight - 1)>(x);
  }

  // Carries from each column to the next. AVX2 cannot shift a signed lane, so a column is lifted by 2^63 first, and
  // the next column takes back what that left in the carry.
  class Carry {
   public:
    [[PAIRING_SIMD, gnu::always_inline]] Carry() : lifted_(Vector{} + kLeftOver) {}

    [[PAIRING_SIMD, gnu::always_inline]] Vector UnsignedDigit(Vector column) { return Take(column, 0) & kDigitMask; }
    [[PAIRING_SIMD, gnu::always_inline]] Vector SignedDigit(Vector column) {
      return (Take(column, kHalf) & kDigitMask) - kHalf;
    }
    [[PAIRING_SIMD, gnu::always_inline]] Vector Last(Vector column) const { return column - kLeftOver + lifted_; }

   private:
    static constexpr Limb kLift = Limb{1} << 63, kLeftOver = kLift >> kBits, kHalf = Limb{1} << (kBits - 1);

    [[PAIRING_SIMD, gnu::always_inline]] Vector Take(Vector column, Limb offset) {
      column += kLift - kLeftOver + offset;
      Simd::Settle(column);
      column += lifted_;
      lifted_ = column >> kBits;
      return column;
    }

    Vector lifted_;
  };

  // Product scanning, with as many limbs of b in registers as fit, from limb `First` on.
  static constexpr int kPasses = (kLimbs + Simd::kRegisters - 3) / (Simd::kRegisters - 2);
  static constexpr int kHeld = (kLimbs + kPasses - 1) / kPasses;

  template <int First>
  [[PAIRING_SIMD, gnu::always_inline]] static void MulColumns(Vector* out, const Vector* a, const Vector* b) {
    constexpr int kCount = std::min(kHeld, kLimbs - First);
    Vector held[kCount];
#pragma GCC unroll 64
    for (int j = 0; j < kCount; ++j) {
      held[j] = b[First + j];
      Simd::Settle(held[j]);
    }
#pragma GCC unroll 64
    for (int column = 0; column < kLimbs + kCount - 1; ++column) {
      Vector sum = First > 0 && column < kLimbs - 1 ? out[First + column] : Vector{};
#pragma GCC unroll 64
      for (int j = 0; j < kCount; ++j) {
        if (j > column || column - j >= kLimbs) continue;
        sum += Simd::Multiply(held[j], a[column - j]);
        Simd::Settle(sum);
      }
      out[First + column] = sum;
    }
    if constexpr (First + kCount < kLimbs) MulColumns<First + kCount>(out, a, b);
  }

  // Divides by R a limb at a time. All but the last two steps replace the low digit d by d 2^-bits mod p, one column
  // up, which needs no quotient. The last two are Montgomery's, and shrink what the others left too large.
  [[PAIRING_SIMD, gnu::noinline]] static void ReduceOne(Value* out, const Wide* wide) {
    constexpr int kQuick = kLimbs - 2;
    Vector digit[kLimbs];
    Carry carry;
#pragma GCC unroll 64
    for (int column = 0; column < kColumns; ++column) {
      Vector sum = wide->limb[column];
#pragma GCC unroll 64
      for (int i = 0; i < kLimbs; ++i) {
        if (i >= column || column - i >= kLimbs + (i < kQuick ? 1 : 0)) continue;
        sum += Simd::Multiply(digit[i], i < kQuick ? kLimbInverse.limb[column - i - 1] : kModulus.limb[column - i]);
        Simd::Settle(sum);
      }
      if (column < kQuick) {
        digit[column] = carry.UnsignedDigit(sum);
      } else if (column < kLimbs) {
        digit[column] = Simd::Multiply(carry.Last(sum), Splat(Layout::kNegativeInverse)) & kDigitMask;
        carry.UnsignedDigit(sum + Simd::Multiply(digit[column], kModulus.limb[0]));
      } else {
        out->limb[column - kLimbs] = carry.SignedDigit(sum);
      }
    }
    out->limb[kLimbs - 1] = carry.Last(Vector{});
  }
};

}  // namespace pairing::core
