#include "core/batch/backend.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <algorithm>
#include <array>

namespace pairing::core {
namespace {

constexpr std::array<std::string_view, 4> kNames = {"portable", "adx", "avx2", "aarch64"};

}  // namespace

std::string_view Name(Backend backend) { return kNames[static_cast<size_t>(backend)]; }

std::optional<Backend> BackendNamed(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Backend>(found - kNames.begin());
}

std::vector<Backend> SupportedBackends() {
  std::vector<Backend> backends = {Backend::kPortable};
#if defined(__x86_64__)
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ebx & bit_BMI2) != 0 && (ebx & bit_ADX) != 0) {
    backends.push_back(Backend::kAdx);
    __builtin_cpu_init();
    // Unlike the CPUID bit alone, this also asks whether the system saves the wide registers.
    if (__builtin_cpu_supports("avx2")) backends.push_back(Backend::kAvx2);
  }
#elif defined(__aarch64__)
  backends.push_back(Backend::kAarch64);
#endif
  return backends;
}

}  // namespace pairing::core
