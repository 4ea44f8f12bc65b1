#pragma once

#include <optional>
#include <span>

#include "core/batch/arithmetic.h"

namespace pairing::core {

// Sends each task the cheapest way: full rows of tasks to the lanes, and what is left to padded lanes or to the scalar
// kernel. It also picks the Miller loops' coordinates. The methods are those of Arithmetic, but take any mix of tasks.
class Dispatcher {
 public:
  // `wide` is the same as `scalar` on a backend without lanes.
  Dispatcher(const CurveFacts& curve, const ScalarArithmetic& scalar, const Arithmetic& wide,
             std::optional<Coordinates> forced)
      : curve_(curve), scalar_(scalar), wide_(wide), forced_(forced) {}

  const ScalarArithmetic& scalar() const { return scalar_; }
  const CurveFacts& curve() const { return curve_; }
  const Lattice& lattice(Group group) const { return LatticeOf(curve_, group); }
  size_t lanes() const { return wide_.lanes(); }

  void TestOnCurve(Group group, std::span<const Arithmetic::PointTest> tasks) const;
  void SolveForY(Group group, std::span<const Arithmetic::PointTest> tasks) const;
  void TestInSubgroup(Group group, std::span<const Arithmetic::PointTest> tasks) const;
  void Combine(Group group, std::span<const Arithmetic::Combination> tasks, Split split) const;
  void MapToCurve(Group group, std::span<Limb* const> tasks) const;
  void MapToGroup(Group group, std::span<Limb* const> tasks) const;
  void Prepare(std::span<const Arithmetic::Preparation> tasks) const;
  void Miller(std::span<const Arithmetic::Product> tasks) const;
  void FinalExponentiation(std::span<Limb* const> values) const;

 private:
  size_t CountForLanes(size_t tasks) const;
  size_t CountToKeepWhole(size_t tasks, size_t each_lane, size_t rest) const;
  template <class Task, class Run>
  void Route(std::span<const Task> tasks, Run run) const;
  void MillerAlike(std::span<const Arithmetic::Product> tasks) const;
  void SpreadOverLanes(const Arithmetic::Product& task) const;

  const CurveFacts& curve_;
  const ScalarArithmetic& scalar_;
  const Arithmetic& wide_;
  std::optional<Coordinates> forced_;
};

}  // namespace pairing::core
