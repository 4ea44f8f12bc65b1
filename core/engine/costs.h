#pragma once

#include "core/engine/dispatcher.h"

namespace pairing::core {

// Seconds of CPU time for one task among many.
struct Costs {
  struct OfGroup {
    double decompress, validate, multiply;
  };
  OfGroup g1, g2;
  double miller, final_exponentiation;
  double tate_miller;  // It never runs in bulk.

  const OfGroup& of(Group group) const { return group == Group::kG1 ? g1 : g2; }
};

// Times the operations on this CPU, which takes as long as a few pairings.
Costs MeasureCosts(const CurveFacts& curve, const Dispatcher& dispatcher);

}  // namespace pairing::core
