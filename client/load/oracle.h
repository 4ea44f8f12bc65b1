#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client.h"

namespace pairing::client::load {

// Turns exponents, which the load generator computes itself, into elements.
//
// It has no arithmetic on curves, so it asks the server; but only for multiples of the generators, e([x]G1, G2) and
// hashes. The load asks other questions, whose answers must equal these by bilinearity. A constant answer would satisfy
// every such equation, so each list of results, with that of the exponent 0 added, must also be free of repeats.
class Oracle {
 public:
  using List = std::vector<std::string>;

  // It borrows both.
  Oracle(const Client& client, const v1::Curve& curve) : client_(client), curve_(curve) {}

  // The exponents are distinct and not 0. DATA_LOSS means that the server's answers cannot be right.
  absl::StatusOr<List> Elements(v1::Group group, List exponents) const;      // [x]G, where the G of GT is e(G1, G2)
  absl::StatusOr<List> Pairings(v1::Variant variant, List exponents) const;  // e(G1, G2)^x

  // The hashes of distinct messages. They must be distinct too, and in their group.
  absl::StatusOr<List> Hashes(v1::Group group, const std::string& dst, const List& messages) const;

 private:
  const Client& client_;
  const v1::Curve& curve_;
};

}  // namespace pairing::client::load
