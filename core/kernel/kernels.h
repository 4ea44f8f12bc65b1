#pragma once

#include "core/kernel/portable.h"
#include "core/kernel/scalar.h"

#ifdef __x86_64__
#include "core/kernel/avx2.h"
#include "core/kernel/lanes.h"
#endif

namespace pairing::core {

template <class Curve>
using PortableKernel = ScalarKernel<Curve, PortableRoutines<Curve>>;

// mulx and adx on x86-64, or AArch64.
template <class Curve>
using AssemblyKernel = ScalarKernel<Curve, typename Curve::Assembly>;

#ifdef __x86_64__
template <class Curve>
using Avx2Kernel = LaneKernel<Curve, Avx2>;
#endif

}  // namespace pairing::core
