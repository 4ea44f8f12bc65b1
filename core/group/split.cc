#include "core/group/split.h"

#include <algorithm>

namespace pairing::core {
namespace {

// sum += a b, modulo 2^(64 size), where b has `size` limbs.
void AddTruncatedProduct(Limb* sum, std::span<const Limb> a, const Limb* b, size_t size) {
  for (size_t i = 0; i < a.size(); ++i) AddProduct(sum + i, sum + i, b, a[i], size - i);
}

}  // namespace

Limbs SplitScalar(const Lattice& lattice, std::span<const Limb> scalar) {
  const size_t size = scalar.size(), wide = 2 * size + 1, dimension = lattice.split.dimension;
  Limbs nearest(dimension * size), parts(dimension * size);
  for (size_t i = 0; i < dimension; ++i) {
    Limb coordinate[2 * kMostLimbs + 1];
    std::copy_n(&lattice.offsets[i * wide], wide, coordinate);
    AddTruncatedProduct(coordinate, scalar, &lattice.slopes[i * wide], wide);
    for (size_t j = 0; j < dimension; ++j) {
      const Limb* entry = &lattice.basis[(i * dimension + j) * size];
      AddTruncatedProduct(&nearest[j * size], {coordinate + size + 1, size}, entry, size);
    }
  }
  std::ranges::copy(scalar, parts.begin());
  for (size_t at = 0; at < parts.size(); at += size) SubtractLimbs(&parts[at], &parts[at], &nearest[at], size);
  return parts;
}

}  // namespace pairing::core
