#pragma once

#include <span>

#include "core/engine/arithmetic.h"
#include "core/kernel/curve.h"

namespace pairing::core {

// A curve of this build, on each of its kernels. Those that the architecture lacks are null.
struct CatalogEntry {
  const CurveFacts* facts;
  const Arithmetic* portable;
  const Arithmetic* assembly;
  const Arithmetic* lanes;
};

// The build generates the definition, from catalog.cc.in.
std::span<const CatalogEntry> Catalog();

}  // namespace pairing::core
