#pragma once

#include <span>

#include "core/engine/arithmetic.h"
#include "core/engine/backend.h"
#include "core/kernel/curve.h"

namespace pairing::core {

// A curve of this build, on each of its kernels. Those that the architecture lacks are null.
struct CatalogEntry {
  const CurveFacts* facts;
  const Arithmetic* portable;
  const Arithmetic* assembly;
  const Arithmetic* lanes;

  // A backend's widest kernel, and the one that it uses for a single task.
  const Arithmetic& On(Backend backend) const { return backend == Backend::kAvx2 ? *lanes : ScalarOn(backend); }
  const Arithmetic& ScalarOn(Backend backend) const { return backend == Backend::kPortable ? *portable : *assembly; }
};

// The build generates the definition, from catalog.cc.in.
std::span<const CatalogEntry> Catalog();

}  // namespace pairing::core
