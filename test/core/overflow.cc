// With OVERFLOW defined, this must not compile: the sum is too large to reduce.
#include <tuple>

#include "core/field/tower.h"
#include "core/kernel/kernels.h"
#include "curves/all.h"

namespace pairing::core {

using K = Avx2Kernel<std::tuple_element_t<0, std::tuple<PAIRING_CURVE_TYPES>>>;

Fp<K> LargestSum(const Fp<K>& a) {
#ifdef OVERFLOW
  return Reduce(Times<K::kMaxWide + 1>(MulWide(a, a)));
#else
  return Reduce(Times<K::kMaxWide>(MulWide(a, a)));
#endif
}

}  // namespace pairing::core
