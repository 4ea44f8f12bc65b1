#pragma once

#include <span>

#include "core/kernel/curve.h"

namespace pairing::core {

// Replaces a number below the odd modulus with its inverse, in constant time. Zero stays zero.
void InvertModulo(Limb* number, std::span<const Limb> modulus);

}  // namespace pairing::core
