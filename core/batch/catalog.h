#pragma once

#include <span>

#include "core/batch/arithmetic.h"
#include "core/batch/backend.h"
#include "core/kernel/curve.h"

namespace pairing::core {

// A curve of this build, on each of its kernels. Those that the architecture lacks are null.
struct CatalogEntry {
  const CurveFacts* facts;
  const ScalarArithmetic* portable;
  const ScalarArithmetic* assembly;
  const Arithmetic* lanes;

  // A backend's widest kernel, and the one that it uses for a single task.
  const Arithmetic& On(Backend backend) const { return backend == Backend::kAvx2 ? *lanes : ScalarOn(backend); }
  const ScalarArithmetic& ScalarOn(Backend backend) const {
    return backend == Backend::kPortable ? *portable : *assembly;
  }
};

// The build generates the definition, from catalog.cc.in.
std::span<const CatalogEntry> Catalog();

}  // namespace pairing::core
