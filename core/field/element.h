#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "core/kernel/kernel.h"

// The types of field elements, and their linear operations.
//
// A type carries the bound of its value (see core/kernel/kernel.h), and each operation works out the bound of its
// result, so a formula that could overflow does not compile. Converting to the type's Reduced form brings the bound
// back to 1. So `auto t = a + b` leaves a sum as lazy as the kernel allows, and `Fp2<K> t = a + b` reduces it.
namespace pairing::core {

// A polynomial in the field's generator, with coefficients in Fp: an element of Fp, Fp2 or Fp13.
template <Kernel K, int Degree, int64_t Bound = 1>
struct Narrow {
  using KernelType = K;
  using Reduced = Narrow<K, Degree>;
  template <int64_t Other>
  using WithBound = Narrow<K, Degree, Other>;
  static constexpr int kDegree = Degree;
  static constexpr int64_t kBound = Bound;
  // How much Karatsuba's additions grow a factor on its way down to Fp.
  static constexpr int64_t kOperandGrowth = std::bit_ceil(unsigned{Degree});

  K::Value c[Degree];

  template <std::same_as<Reduced> To>
    requires(K::kLazy && Bound > 1)
  operator To() const {
    static_assert(Bound <= K::kMaxSum);
    To out;
    K::template Normalize<Degree>(out.c, c);
    return out;
  }
};

// The same before Montgomery reduction: a sum of products.
template <Kernel K, int Degree, int64_t Bound>
struct Wide {
  using KernelType = K;
  using Reduced = Narrow<K, Degree>;
  template <int64_t Other>
  using WithBound = Wide<K, Degree, Other>;
  static constexpr int kDegree = Degree;
  static constexpr int64_t kBound = Bound;
  static constexpr int64_t kOperandGrowth = 0;

  K::Wide c[Degree];
};

// c0 + c1 t. Each level of a tower adjoins a root t of the generator of the level below; above Fp2, a root of xi.
// The coefficients are of one field, but each has its own bound.
template <class A, class B = A>
struct Quadratic {
  using KernelType = A::KernelType;
  using Reduced = Quadratic<typename A::Reduced>;
  static constexpr int kDegree = 2 * A::kDegree;
  static constexpr int64_t kBound = std::max(A::kBound, B::kBound);
  static constexpr int64_t kOperandGrowth = 2 * A::kOperandGrowth;

  A c0;
  B c1;

  template <std::same_as<Reduced> To>
    requires(kBound > 1 && kOperandGrowth > 0)
  operator To() const {
    return {c0, c1};
  }
};
template <class A, class B>
Quadratic(A, B) -> Quadratic<A, B>;

// c0 + c1 t + c2 t^2
template <class A, class B = A, class C = A>
struct Cubic {
  using KernelType = A::KernelType;
  using Reduced = Cubic<typename A::Reduced>;
  static constexpr int kDegree = 3 * A::kDegree;
  static constexpr int64_t kBound = std::max({A::kBound, B::kBound, C::kBound});
  static constexpr int64_t kOperandGrowth = 2 * A::kOperandGrowth;

  A c0;
  B c1;
  C c2;

  template <std::same_as<Reduced> To>
    requires(kBound > 1 && kOperandGrowth > 0)
  operator To() const {
    return {c0, c1, c2};
  }
};
template <class A, class B, class C>
Cubic(A, B, C) -> Cubic<A, B, C>;

template <class T>
concept Element = requires { typename T::Reduced; };
template <class T>
concept IsFlat = Element<T> && requires(T x) { x.c; };
template <class T>
concept IsCubic = Element<T> && requires(T x) { x.c2; };
template <class T>
concept IsQuadratic = Element<T> && !IsFlat<T> && !IsCubic<T>;
template <class T>
concept IsNarrow = Element<T> && T::kOperandGrowth > 0;
template <class T, int Degree>
concept OfDegree = Element<T> && T::kDegree == Degree;

template <class T>
using Reduced = T::Reduced;
template <class T>
using KernelOf = T::KernelType;
template <class T>
using CurveOf = T::KernelType::Curve;

template <class K>
using Fp = Narrow<K, 1>;
template <class K>
using Fp2 = Narrow<K, 2>;
template <class K>
using Fp13 = Narrow<K, 13>;

constexpr int64_t Magnitude(int weight) { return weight < 0 ? -weight : weight; }

// The type of a linear combination of `First` and `Rest`, whose weighted bounds add up to `Total`.
template <int64_t Total, class First, class... Rest>
struct Combination {
  static constexpr bool kModular = IsNarrow<First> && !KernelOf<First>::kLazy;
  static_assert(!kModular || (First::kBound * ... * Rest::kBound) == 1, "an unreduced Sum is only for multiplying");
  using Type = First::template WithBound<kModular ? 1 : Total>;
};

// The sum of weight * x, for small constant weights.
template <int... Weights, IsFlat... T>
[[gnu::always_inline]] inline auto Combine(const T&... x) {
  using Out = Combination<((Magnitude(Weights) * T::kBound) + ...), T...>::Type;
  Out out;
  KernelOf<Out>::template Combine<Out::kDegree, Weights...>(out.c, x.c...);
  return out;
}
template <int... Weights, IsQuadratic... T>
auto Combine(const T&... x) {
  return Quadratic{Combine<Weights...>(x.c0...), Combine<Weights...>(x.c1...)};
}
template <int... Weights, IsCubic... T>
auto Combine(const T&... x) {
  return Cubic{Combine<Weights...>(x.c0...), Combine<Weights...>(x.c1...), Combine<Weights...>(x.c2...)};
}

template <Element A, Element B>
[[gnu::always_inline]] inline auto operator+(const A& a, const B& b) {
  return Combine<1, 1>(a, b);
}
template <Element A, Element B>
[[gnu::always_inline]] inline auto operator-(const A& a, const B& b) {
  return Combine<1, -1>(a, b);
}
template <Element A>
[[gnu::always_inline]] inline auto operator-(const A& a) {
  return Combine<-1>(a);
}
template <int Factor, Element A>
[[gnu::always_inline]] inline auto Times(const A& a) {
  return Combine<Factor>(a);
}

template <IsFlat A, IsFlat B>
[[gnu::always_inline]] inline auto UnreducedSum(const A& a, const B& b) {
  typename A::template WithBound<A::kBound + B::kBound> out;
  KernelOf<A>::template Sum<A::kDegree>(out.c, a.c, b.c);
  return out;
}
template <IsQuadratic A, IsQuadratic B>
auto UnreducedSum(const A& a, const B& b) {
  return Quadratic{UnreducedSum(a.c0, b.c0), UnreducedSum(a.c1, b.c1)};
}
template <IsCubic A, IsCubic B>
auto UnreducedSum(const A& a, const B& b) {
  return Cubic{UnreducedSum(a.c0, b.c0), UnreducedSum(a.c1, b.c1), UnreducedSum(a.c2, b.c2)};
}

// a + b, to be used only as a factor. Even a kernel that is not lazy leaves it unreduced, where p has the headroom.
template <IsNarrow A, IsNarrow B>
[[gnu::always_inline]] inline auto Sum(const A& a, const B& b) {
  using K = KernelOf<A>;
  if constexpr (!K::kLazy && (A::kBound + B::kBound) * A::kOperandGrowth <= K::kMaxOperand) {
    return UnreducedSum(a, b);
  } else {
    return a + b;
  }
}

template <Element T>
[[gnu::always_inline]] inline void ReduceInto(Reduced<T>& out, const T& wide) {
  if constexpr (IsFlat<T>) {
    static_assert(T::kBound <= KernelOf<T>::kMaxWide, "this sum of products could overflow");
    KernelOf<T>::template Reduce<T::kDegree>(out.c, wide.c);
  } else {
    ReduceInto(out.c0, wide.c0);
    ReduceInto(out.c1, wide.c1);
    if constexpr (IsCubic<T>) ReduceInto(out.c2, wide.c2);
  }
}

template <Element T>
[[gnu::always_inline]] inline Reduced<T> Reduce(const T& wide) {
  Reduced<T> out;
  ReduceInto(out, wide);
  return out;
}

// out = WideWeight wide + Weight a. The output may be a.
template <int WideWeight, int Weight, IsFlat T, class A>
[[gnu::always_inline]] inline void ReduceAndAdd(Reduced<T>& out, const T& wide, const A& a) {
  using K = KernelOf<T>;
  if constexpr (requires { K::template ReduceAndAdd<T::kDegree, WideWeight, Weight>(out.c, wide.c, a.c); }) {
    static_assert(Magnitude(WideWeight) * T::kBound <= K::kMaxWide, "this sum of products could overflow");
    static_assert(Magnitude(Weight) * A::kBound <= K::kMaxOperand || A::kBound == 1);
    K::template ReduceAndAdd<T::kDegree, WideWeight, Weight>(out.c, wide.c, a.c);
  } else {
    out = Combine<WideWeight, Weight>(Reduce(wide), a);
  }
}
template <int WideWeight, int Weight, class T, class A>
  requires(!IsFlat<T>)
void ReduceAndAdd(Reduced<T>& out, const T& wide, const A& a) {
  ReduceAndAdd<WideWeight, Weight>(out.c0, wide.c0, a.c0);
  ReduceAndAdd<WideWeight, Weight>(out.c1, wide.c1, a.c1);
  if constexpr (IsCubic<T>) ReduceAndAdd<WideWeight, Weight>(out.c2, wide.c2, a.c2);
}

// Calls `visit` with pointers to the matching Fp coefficients of each argument, lowest first.
template <class Visit, class First, class... Rest>
void ForEachCoefficient(Visit&& visit, First& first, Rest&... rest) {
  if constexpr (IsFlat<First>) {
    for (int i = 0; i < First::kDegree; ++i) visit(&first.c[i], &rest.c[i]...);
  } else {
    ForEachCoefficient(visit, first.c0, rest.c0...);
    ForEachCoefficient(visit, first.c1, rest.c1...);
    if constexpr (IsCubic<First>) ForEachCoefficient(visit, first.c2, rest.c2...);
  }
}

// In each lane, mask ? if_set : otherwise.
template <IsNarrow F>
F Select(Mask mask, const F& if_set, const std::type_identity_t<F>& otherwise) {
  F out;
  ForEachCoefficient([&](auto* to, auto* a, auto* b) { KernelOf<F>::Select(to, mask, a, b); }, out, if_set, otherwise);
  return out;
}

template <IsNarrow F>
void AssignIf(Mask mask, F& target, const F& value) {
  ForEachCoefficient([&](auto* to, auto* from) { KernelOf<F>::Select(to, mask, from, to); }, target, value);
}

template <IsNarrow T>
Mask IsZero(const T& x) {
  const Reduced<T>& reduced = x;
  Mask zero = ~Mask{};
  ForEachCoefficient([&](auto* value) { zero = zero & KernelOf<T>::IsZero(value); }, reduced);
  return zero;
}

template <IsNarrow A, IsNarrow B>
Mask Equal(const A& a, const B& b) {
  return IsZero(a - b);
}

}  // namespace pairing::core
