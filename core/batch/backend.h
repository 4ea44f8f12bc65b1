#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace pairing::core {

enum class Backend { kPortable, kAdx, kAvx2, kAarch64 };

// "portable", "adx", "avx2" or "aarch64".
std::string_view Name(Backend backend);
std::optional<Backend> BackendNamed(std::string_view name);

// The backends that this build has and this CPU can run, slowest first. Never empty.
std::vector<Backend> SupportedBackends();

}  // namespace pairing::core
