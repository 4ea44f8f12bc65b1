#pragma once

#include <optional>
#include <span>

#include "core/engine/arithmetic.h"

namespace pairing::core {

// Sends each task the cheapest way: full rows of tasks to the lanes, and what is left to padded lanes or to the scalar
// kernel. It also picks the Miller loops' coordinates. The methods are those of Arithmetic, but take any mix of tasks.
class Dispatcher {
 public:
  // `wide` is the same as `scalar` on a backend without lanes.
  Dispatcher(const CurveFacts& curve, const Arithmetic& scalar, const Arithmetic& wide,
             std::optional<Coordinates> forced)
      : curve_(curve), scalar_(scalar), wide_(wide), forced_(forced) {}

  const Arithmetic& scalar() const { return scalar_; }
  size_t lanes() const { return wide_.lanes(); }

  void TestOnCurve(Group group, std::span<const Arithmetic::PointTest> tasks) const;
  void SolveForY(Group group, std::span<const Arithmetic::PointTest> tasks) const;
  void TestInSubgroup(Group group, std::span<const Arithmetic::PointTest> tasks) const;
  void Multiply(Group group, std::span<const Arithmetic::Multiplication> tasks, int bits) const;
  void Prepare(std::span<const Arithmetic::Preparation> tasks) const;
  void Miller(std::span<const Arithmetic::Product> tasks) const;
  void FinalExponentiation(std::span<Limb* const> values) const;

 private:
  size_t CountForLanes(size_t tasks) const;
  template <class Task, class Run>
  void Split(std::span<const Task> tasks, Run run) const;
  void MillerAlike(std::span<const Arithmetic::Product> tasks) const;
  void SpreadOverLanes(const Arithmetic::Product& task) const;

  const CurveFacts& curve_;
  const Arithmetic& scalar_;
  const Arithmetic& wide_;
  std::optional<Coordinates> forced_;
};

}  // namespace pairing::core
