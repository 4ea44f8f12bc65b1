#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/encoding/codec.h"
#include "core/engine/dispatcher.h"

namespace pairing::core {

// An input on its way to being a group element. Its limbs are out of reach until it has passed the checks that their
// use needs: asking for them sooner ends the process.
class Point {
 public:
  // Checks length, flags and range. The bytes must outlive the point.
  Point(const Codec& codec, Group group, Bytes bytes);

  // Why it was refused, with an empty field.
  const std::optional<Error>& error() const { return error_; }
  bool is_identity() const { return parsed_.is_identity; }
  bool is_validated() const { return progress_ == Progress::kInGroup; }

  std::span<Limb> element();
  // For a Miller loop, which makes the subgroup test itself and must pass its answer to Conclude.
  const Limb* curve_point() const;
  void Conclude(bool in_subgroup);

 private:
  friend class Validator;
  enum class Progress { kRefused, kParsed, kOnCurve, kInGroup };

  void Refuse(Reason reason, std::string detail);

  Group group_;
  Bytes bytes_;
  ParsedPoint parsed_;
  Progress progress_ = Progress::kParsed;
  std::optional<Error> error_;
};

// Takes points through the checks that need arithmetic, in bulk. Each method passes over those that are not due for it.
class Validator {
 public:
  Validator(const CurveFacts& curve, const Codec& codec, const Dispatcher& dispatcher)
      : curve_(curve), codec_(codec), dispatcher_(dispatcher) {}

  // Decompresses, or tests the curve's equation.
  void CheckCurve(std::span<Point* const> points) const;
  void CheckSubgroup(std::span<Point* const> points) const;

 private:
  std::string Hint(const Point& refused) const;

  const CurveFacts& curve_;
  const Codec& codec_;
  const Dispatcher& dispatcher_;
};

}  // namespace pairing::core
