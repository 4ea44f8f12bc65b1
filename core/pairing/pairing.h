#pragma once

#include <type_traits>

#include "core/pairing/bw13_final.h"
#include "core/pairing/bw13_miller.h"
#include "core/pairing/sextic_final.h"
#include "core/pairing/sextic_miller.h"

namespace pairing::core {

// The Miller loops of a kernel's curve. Their values become pairings by FinalExponentiation(values).
//
// Loop(live, prepared, coordinates, values, in_g2)
//   Gives each value an equal share of the live pairs and of the prepared ones, in order, and sets it to the product
//   of their optimal ate Miller functions. A live Q is any point of its curve but the identity: in_g2 says for each
//   whether it is in G2, and a value that took in one that is not means nothing. Other values are unharmed.
// Prepare(points, to, in_g2)
//   Stores kPreparedLimbs limbs for each such Q, with the same test.
// Tate(pair)
//   f_{r,P}(Q), for points of G1 and G2 other than the identity.
template <class K>
using Miller = std::conditional_t<K::Curve::kFamily == Family::kBw13, Bw13Miller<K>, SexticMiller<K>>;

template <class K>
using Gt = Miller<K>::Gt;

}  // namespace pairing::core
