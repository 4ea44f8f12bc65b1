#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "core/encoding/encoding.h"
#include "core/encoding/error.h"

// What callers hand to an engine: unvalidated bytes, under the field names that errors report.
namespace pairing::core {

enum class Variant { kOptimalAte, kTate };

struct PairInput {
  Encoding encoding = Encoding::kStandard;
  Bytes g1;
  Bytes g2;
  Variant variant = Variant::kOptimalAte;
};

struct PointPair {
  Bytes g1;
  std::variant<Bytes, uint32_t> g2;  // A point, or an index into fixed_g2.
};

struct PairsInput {
  Encoding encoding = Encoding::kStandard;
  std::vector<PointPair> pairs;
  std::vector<Bytes> fixed_g2;
};

struct Equation {
  std::vector<PointPair> left;
  std::vector<PointPair> right;
};

struct CheckInput {
  Encoding encoding = Encoding::kStandard;
  std::vector<Equation> equations;
  std::vector<Bytes> fixed_g2;
};

struct Verdict {
  bool valid = false;
  std::optional<Error> error;  // Set only if the item is malformed.
};

struct Term {
  Bytes element;
  Bytes scalar;
};

struct MultiplyInput {
  Encoding encoding = Encoding::kStandard;
  Group group = Group::kG1;
  std::vector<Term> terms;
  bool compressed = false;
};

}  // namespace pairing::core
