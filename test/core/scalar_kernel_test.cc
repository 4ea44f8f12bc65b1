// The limb routines, portable and generated, against GMP.
#include <functional>
#include <map>

#include "core/kernel/portable.h"
#include "core/kernel/scalar.h"
#include "curves/all.h"
#include "test/core/big.h"

namespace pairing::core {
namespace {

using Arguments = std::array<const Limb*, 3>;
using Routine = std::function<void(Limb* out, Arguments in, Limb factor)>;

Routine Erase(void (*f)(Limb*, const Limb*)) {
  return [f](Limb* out, Arguments in, Limb) { f(out, in[0]); };
}
Routine Erase(void (*f)(Limb*, const Limb*, const Limb*)) {
  return [f](Limb* out, Arguments in, Limb) { f(out, in[0], in[1]); };
}
Routine Erase(void (*f)(Limb*, const Limb*, const Limb*, const Limb*)) {
  return [f](Limb* out, Arguments in, Limb) { f(out, in[0], in[1], in[2]); };
}
Routine Erase(void (*f)(Limb*, const Limb*, const Limb*, Limb)) {
  return [f](Limb* out, Arguments in, Limb factor) { f(out, in[0], in[1], factor); };
}

struct Subject {
  std::string name;
  std::span<const Limb> modulus;
  size_t wide_limbs;
  int64_t max_operand, max_wide;
  std::map<std::string, Routine> routines;
};

// Between them, they take every branch of ScalarKernel::Combine.
constexpr std::array<std::array<int, 3>, 6> kWeights = {
    {{1, -1, -1}, {2, 1, -1}, {3, -2, 0}, {4, 9, 2}, {-1, -3, 1}, {0, -27, 1}}};

// On three coefficients, which the fused routines take as two and one.
template <class K, class T, size_t Row>
void Combine(Limb* out, const Limb* a, const Limb* b, const Limb* c) {
  const auto cast = [](const Limb* limbs) { return reinterpret_cast<const T*>(limbs); };
  K::template Combine<3, kWeights[Row][0], kWeights[Row][1], kWeights[Row][2]>(reinterpret_cast<T*>(out), cast(a),
                                                                               cast(b), cast(c));
}

template <class K, size_t... Rows>
void OfferCombine(Subject& subject, std::index_sequence<Rows...>) {
  ((subject.routines["Combine" + std::to_string(Rows)] = Erase(Combine<K, typename K::Value, Rows>)), ...);
  ((subject.routines["WideCombine" + std::to_string(Rows)] = Erase(Combine<K, typename K::Wide, Rows>)), ...);
}

template <class Curve, class R>
Subject SubjectOf(const std::string& kind) {
  using Layout = Curve::ScalarLayout;
  Subject subject{std::string(Curve::kFacts.name) + "_" + kind,
                  Curve::kModulus,
                  Layout::kWideLimbs,
                  Layout::kMaxOperand,
                  Layout::kMaxWide,
                  {}};
  OfferCombine<ScalarKernel<Curve, R>>(subject, std::make_index_sequence<kWeights.size()>());
#define OFFER(name) \
  if constexpr (requires { R::name; }) subject.routines[#name] = Erase(R::name);
#define OFFER_BOTH(name) OFFER(name) OFFER(name##Two)
  // clang-format off
  OFFER_BOTH(Add) OFFER_BOTH(Sub) OFFER_BOTH(Sum) OFFER_BOTH(WideAdd) OFFER_BOTH(WideSub)
  OFFER_BOTH(WideAddAdd) OFFER_BOTH(WideAddSub) OFFER_BOTH(WideSubSub) OFFER(AddScaled) OFFER(WideAddScaled)
  OFFER(MulWide) OFFER(SquareWide) OFFER(Mul) OFFER(Square)
  OFFER(Reduce) OFFER(ReduceTripledAdd) OFFER(ReduceTripledSub)
  OFFER(Fp2MulWide) OFFER(Fp2SquareWide) OFFER(Fp2Mul) OFFER(Fp2Square)
  return subject;
  // clang-format on
}

template <class... Curves>
std::vector<Subject> Subjects() {
  std::vector<Subject> subjects = {SubjectOf<Curves, PortableRoutines<Curves>>("portable")...};
  if (SupportedBackends().size() > 1)
    (subjects.push_back(SubjectOf<Curves, typename Curves::Assembly>("assembly")), ...);
  return subjects;
}

using Numbers = std::vector<Big>;

class ScalarKernelTest : public testing::TestWithParam<Subject> {
 protected:
  struct Operand {
    Numbers coefficients;
    size_t limbs;
  };
  Operand Narrow(Numbers x) const { return {std::move(x), limbs_}; }
  Operand Wide(Numbers x) const { return {std::move(x), GetParam().wide_limbs}; }

  // Runs a routine, if the kernel has it, into fresh memory and then over each of the first `aliases` inputs.
  void Expect(const std::string& name, const Operand& expected, const std::vector<Operand>& inputs, size_t aliases = 0,
              Limb factor = 0) const {
    const auto routine = GetParam().routines.find(name);
    if (routine == GetParam().routines.end()) return;
    for (size_t target = 0; target <= aliases; ++target) {
      std::vector<std::vector<Limb>> memory = {std::vector(Pack(expected).size(), Limb{0xa5a5a5a5a5a5a5a5})};
      Arguments in{};
      for (size_t i = 0; i < inputs.size(); ++i) in[i] = memory.emplace_back(Pack(inputs[i])).data();
      routine->second(memory[target].data(), in, factor);
      ASSERT_EQ(memory[target], Pack(expected)) << name << " of " << inputs[0].coefficients[0] << " into " << target;
    }
  }

  Big OverRadix(const Big& x) const { return Mod(x * radix_inverse_, p_); }

  const size_t limbs_ = GetParam().modulus.size();
  const Big p_ = FromLimbs(GetParam().modulus), radix_ = Bit(64 * limbs_), radix_inverse_ = Inverse(radix_, p_);
  const Numbers reduced_ = BoundaryValues(p_);

 private:
  static std::vector<Limb> Pack(const Operand& operand) {
    std::vector<Limb> limbs(operand.coefficients.size() * operand.limbs);
    for (size_t i = 0; i < operand.coefficients.size(); ++i) {
      ToLimbs(operand.coefficients[i], std::span(limbs).subspan(i * operand.limbs, operand.limbs));
    }
    return limbs;
  }
};

TEST_P(ScalarKernelTest, OffersEveryRequiredRoutine) {
  for (const char* name : {"Add", "Sub", "Sum", "WideAdd", "WideSub", "AddScaled", "WideAddScaled", "MulWide",
                           "SquareWide", "Mul", "Square", "Reduce", "Combine0", "WideCombine0"}) {
    EXPECT_TRUE(GetParam().routines.contains(name)) << name;
  }
}

TEST_P(ScalarKernelTest, ModularOperations) {
  for (const Big& a : reduced_) {
    Expect("Square", Narrow({OverRadix(a * a)}), {Narrow({a})}, 1);
    for (const Big& b : reduced_) {
      const std::vector one = {Narrow({a}), Narrow({b})}, two = {Narrow({a, b}), Narrow({b, b})};
      Expect("Add", Narrow({Mod(a + b, p_)}), one, 2);
      Expect("Sub", Narrow({Mod(a - b, p_)}), one, 2);
      Expect("Sum", Narrow({a + b}), one, 2);
      Expect("AddTwo", Narrow({Mod(a + b, p_), Mod(b + b, p_)}), two, 2);
      Expect("SubTwo", Narrow({Mod(a - b, p_), 0}), two, 2);
      Expect("SumTwo", Narrow({a + b, b + b}), two, 2);
      Expect("Mul", Narrow({OverRadix(a * b)}), one, 2);
      for (const Limb factor : {3, 9, 771}) Expect("AddScaled", Narrow({Mod(a + factor * b, p_)}), one, 2, factor);
      if (HasFatalFailure()) return;
    }
  }
}

TEST_P(ScalarKernelTest, CombinesWithAnyWeights) {
  for (size_t i = 0; i < reduced_.size(); ++i) {
    const Big &a = reduced_[i], &b = reduced_[(i + 3) % reduced_.size()], &c = reduced_[i * i % reduced_.size()];
    for (size_t row = 0; row < kWeights.size(); ++row) {
      const auto [x, y, z] = kWeights[row];
      Numbers sums = {x * a + y * b + z * c, x * b + y * c + z * a, x * c + y * a + z * b};
      Expect("WideCombine" + std::to_string(row), Wide(sums), {Wide({a, b, c}), Wide({b, c, a}), Wide({c, a, b})}, 1);
      for (Big& sum : sums) sum = Mod(sum, p_);
      Expect("Combine" + std::to_string(row), Narrow(sums), {Narrow({a, b, c}), Narrow({b, c, a}), Narrow({c, a, b})},
             1);
    }
  }
}

TEST_P(ScalarKernelTest, WideProductsOfAnyLimbs) {
  const Numbers values = BoundaryValues(radix_);
  for (const Big& a : values) {
    Expect("SquareWide", Wide({a * a}), {Narrow({a})});
    for (const Big& b : values) Expect("MulWide", Wide({a * b}), {Narrow({a}), Narrow({b})});
  }
}

TEST_P(ScalarKernelTest, WideSumsWrapAround) {
  const Numbers values = BoundaryValues(Bit(64 * GetParam().wide_limbs));
  for (size_t i = 0; i < values.size(); ++i) {
    for (size_t j = 0; j < values.size(); j += 1 + j / 8) {
      const Big &a = values[i], &b = values[j], &c = values[(i + 3 * j) % values.size()];
      const std::vector one = {Wide({a}), Wide({b}), Wide({c})}, two = {Wide({a, b}), Wide({b, c}), Wide({c, a})};
      for (const auto& [name, y, z] : {std::tuple("WideAdd", 1, 0),
                                       {"WideSub", -1, 0},
                                       {"WideAddAdd", 1, 1},
                                       {"WideAddSub", 1, -1},
                                       {"WideSubSub", -1, -1}}) {
        Expect(name, Wide({a + y * b + z * c}), one, 2);
        Expect(name + std::string("Two"), Wide({a + y * b + z * c, b + y * c + z * a}), two, 2);
      }
      Expect("WideAddScaled", Wide({a + 16 * b}), one, 2, 16);
      if (HasFatalFailure()) return;
    }
  }
}

TEST_P(ScalarKernelTest, ReducesUpToTheLimit) {
  for (const int weight : {1, 3}) {
    const Big limit = p_ * p_ * (GetParam().max_wide / weight);
    Numbers wides = BoundaryValues(limit + 1);
    // The estimate of the quotient is at its worst beside a multiple of p.
    for (const Big& multiple : BoundaryValues(limit / radix_ / p_ + 2)) {
      for (const int offset : {-1, 0, 1}) wides.emplace_back((multiple * p_ + offset) * radix_);
    }
    std::erase_if(wides, [&](const Big& wide) { return wide > limit; });
    for (const Big& magnitude : wides) {
      for (const Big& wide : {magnitude, Big(-magnitude)}) {
        Expect("Reduce", Narrow({OverRadix(wide)}), {Wide({wide})});
        for (const Big& a : weight == 3 ? Numbers{0, 1, p_ - 1, reduced_.back()} : Numbers{}) {
          Expect("ReduceTripledAdd", Narrow({Mod(3 * OverRadix(wide) + 2 * a, p_)}), {Wide({wide}), Narrow({a})});
          Expect("ReduceTripledSub", Narrow({Mod(3 * OverRadix(wide) - 2 * a, p_)}), {Wide({wide}), Narrow({a})});
        }
      }
    }
  }
}

TEST_P(ScalarKernelTest, FusedFp2) {
  const Numbers loose = BoundaryValues(p_ * std::max<int64_t>(1, GetParam().max_operand / 2));
  for (size_t i = 0; i < reduced_.size(); ++i) {
    for (size_t j = 0; j < reduced_.size(); ++j) {
      const Big &a = reduced_[i], &b = reduced_[j], &c = reduced_[(i + j) % 7],
                &d = reduced_[(i * j + 3) % reduced_.size()];
      Expect("Fp2Mul", Narrow({OverRadix(a * c - b * d), OverRadix(a * d + b * c)}), {Narrow({a, b}), Narrow({c, d})});
      Expect("Fp2Square", Narrow({OverRadix(a * a - b * b), OverRadix(2 * a * b)}), {Narrow({a, b})});
      Expect("Fp2SquareWide", Wide({(a + b) * (a - b + p_), 2 * a * b}), {Narrow({a, b})});
      const Big &w = loose[i], &x = loose[j], &y = loose[(i + j) % 7], &z = loose[(i * j + 3) % loose.size()];
      Expect("Fp2MulWide", Wide({w * y - x * z, w * z + x * y}), {Narrow({w, x}), Narrow({y, z})});
    }
  }
}

using namespace curves;  // NOLINT(google-build-using-namespace)
INSTANTIATE_TEST_SUITE_P(, ScalarKernelTest, testing::ValuesIn(Subjects<PAIRING_CURVE_TYPES>()),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace pairing::core
