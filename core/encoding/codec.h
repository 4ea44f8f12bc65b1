#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/encoding/encoding.h"
#include "core/encoding/error.h"
#include "core/kernel/curve.h"

namespace pairing::core {

// Field elements as plain integers below p, lowest coefficient first. A point is x and then y; the identity is zeros.
using Limbs = std::vector<Limb>;

// A point whose length, flags and range are right. It may yet be off the curve.
struct ParsedPoint {
  Limbs limbs;
  bool is_identity = false;
  bool is_compressed = false;  // If so, y is missing, and `sign` says which root it is.
  Limb sign = 0;
};

// Between one curve's bytes and limbs. It does no field arithmetic, and branches on an input only to refuse it or to
// tell the identity. Its errors leave `field` empty.
class Codec {
 public:
  explicit Codec(const CurveFacts& curve);

  size_t PointLimbs(Group group) const { return 2 * Degree(group) * limbs_; }
  size_t GtLimbs() const { return curve_.embedding_degree * limbs_; }
  size_t PointBytes(Group group, bool compressed) const;
  size_t GtBytes() const { return curve_.embedding_degree * bytes_; }
  size_t ScalarBytes() const { return (curve_.order_bits + 7) / 8; }

  Result<ParsedPoint> ParsePoint(Group group, Bytes bytes) const;
  Result<Limbs> ParseScalar(Bytes bytes) const;
  // Given either root as the y of a compressed point, makes it the one that its sign asks for.
  void ChooseRoot(ParsedPoint& point) const;

  std::string WritePoint(std::span<const Limb> point, bool compressed) const;
  std::string WriteGt(std::span<const Limb> value) const;

  // Negates y if the lowest bit of `whether` is set.
  void Negate(std::span<Limb> point, Limb whether = 1) const;

 private:
  size_t Degree(Group group) const { return group == Group::kG1 ? 1 : curve_.g2_degree; }
  Limb SignOf(std::span<const Limb> y) const;
  void ReadElement(Bytes bytes, std::span<Limb> element) const;
  void WriteElement(std::span<const Limb> element, std::string& out) const;

  const CurveFacts& curve_;
  size_t limbs_, bytes_;  // Of one coefficient.
};

}  // namespace pairing::core
