// The arithmetic that is compiled once for all curves, against GMP.
#include "core/batch/catalog.h"
#include "core/group/split.h"
#include "core/kernel/invert.h"
#include "core/kernel/modulus.h"
#include "test/core/big.h"

namespace pairing::core {
namespace {

Limbs LimbsOf(const Big& x, size_t count) {
  Limbs limbs(count);
  ToLimbs(x, limbs);
  return limbs;
}

// With each power of two, and its negative.
std::vector<Big> ManyValues(const Big& limit) {
  std::vector<Big> values = BoundaryValues(limit);
  for (size_t bit = 0; Bit(bit) < limit; ++bit) {
    values.insert(values.end(), {Bit(bit), limit - Bit(bit), limit / (Bit(bit) + 2)});
  }
  return values;
}

class IntegerTest : public testing::TestWithParam<CatalogEntry> {
 protected:
  const CurveFacts& curve_ = *GetParam().facts;
};

TEST_P(IntegerTest, Inverts) {
  const Big p = FromLimbs(curve_.modulus);
  for (const Big& a : ManyValues(p)) {
    Limbs number = LimbsOf(a, curve_.modulus.size());
    InvertModulo(number.data(), curve_.modulus);
    ASSERT_EQ(FromLimbs(number), Inverse(a, p)) << a;
  }
}

TEST_P(IntegerTest, AddsMultipliesAndReduces) {
  for (const std::span<const Limb> limbs : {curve_.modulus, curve_.order}) {
    const Modulus modulus(limbs);
    const Big m = FromLimbs(limbs);
    const std::vector<Big> values = BoundaryValues(m);
    for (const Big& a : values) {
      for (const Big& b : values) {
        const Limbs x = LimbsOf(a, limbs.size()), y = LimbsOf(b, limbs.size());
        ASSERT_EQ(FromLimbs(modulus.Add(x, y)), Mod(a + b, m)) << a << " + " << b;
        ASSERT_EQ(FromLimbs(modulus.Multiply(x, y)), Mod(a * b, m)) << a << " * " << b;
      }
    }
    for (const Big& wide : BoundaryValues(Bit(128 * limbs.size()))) {
      std::string bytes(16 * limbs.size(), '\0');
      size_t length = 0;
      mpz_export(bytes.data(), &length, 1, 1, 0, 0, wide.get_mpz_t());
      ASSERT_EQ(FromLimbs(modulus.Reduce(bytes.substr(0, length))), Mod(wide, m)) << wide;
    }
  }
}

// A part that passed its bound would lose its top bits without a word.
TEST_P(IntegerTest, SplitsAScalarIntoShortPartsThatSumToIt) {
  const size_t size = curve_.order.size();
  const Big r = FromLimbs(curve_.order), half = Bit(64 * size - 1);
  const auto basis = [&](size_t i) -> Big {
    return Mod(FromLimbs(curve_.phi_lattice.basis.subspan(i * size, size)) + half, 2 * half) - half;
  };
  const Big cube_root = Mod(-basis(0) * Inverse(basis(1), r), r);
  ASSERT_EQ(Mod(cube_root * cube_root + cube_root + 1, r), 0);
  for (const auto& [lattice, eigenvalue] :
       {std::pair(curve_.phi_lattice, cube_root), std::pair(curve_.frobenius_lattice, FromLimbs(curve_.modulus))}) {
    for (const Big& scalar : ManyValues(r)) {
      const Limbs parts = SplitScalar(lattice, LimbsOf(scalar, size));
      Big sum = 0;
      for (size_t i = lattice.split.dimension; i-- > 0;) {
        const Big part = FromLimbs(std::span(parts).subspan(i * size, size));
        ASSERT_LT(part, Bit(lattice.split.bits)) << scalar;
        sum = Mod(sum * eigenvalue + part, r);
      }
      ASSERT_EQ(sum, scalar);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, IntegerTest, testing::ValuesIn(Catalog().begin(), Catalog().end()),
                         [](const auto& info) { return std::string(info.param.facts->name); });

}  // namespace
}  // namespace pairing::core
