#include "core/kernel/secret.h"

namespace pairing::core {

[[gnu::weak]] void Declassify(const void*, size_t) {}

}  // namespace pairing::core
