#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/batch/validator.h"
#include "core/kernel/modulus.h"

// Products of pairings over public inputs. Nothing here takes constant time.
namespace pairing::core {

// e(g1, g2) to the power of the scalar, or of its negative. Either point may be the identity.
struct PairingTerm {
  std::span<const Limb> g1, g2;
  std::span<const Limb> scalar = {};  // Empty for 1.
  bool negated = false;
  const Limb* lines = nullptr;   // If g2 is a fixed point.
  Candidate* pending = nullptr;  // If g2 came without its subgroup test. Only this term's claim may refer to it.
};

// Terms raised to a weight, which is empty for 1.
struct WeightedTerms {
  std::span<const PairingTerm> terms;
  std::span<const Limb> weight = {};
};

// The Miller value of each product, or nothing for one that took in a point that proved to be outside G2. Terms that
// share a point, on either side, are first collapsed to one by a multi-scalar multiplication.
//
// A pending point is tested if it counts toward the value. One that does not, as beside an identity, is left pending.
std::vector<std::optional<Limbs>> MillerValues(const Dispatcher& dispatcher, const Modulus& scalars,
                                               std::span<const std::vector<WeightedTerms>> products);

bool IsIdentity(std::span<const Limb> point);
bool IsOne(std::span<const Limb> value);

}  // namespace pairing::core
