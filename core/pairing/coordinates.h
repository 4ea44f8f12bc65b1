#pragma once

namespace pairing::core {

// How a Miller loop holds its running point. Affine steps need an inversion each, which a batch shares.
enum class Coordinates { kProjective, kAffine };

}  // namespace pairing::core
