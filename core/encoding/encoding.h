#pragma once

#include <string_view>

namespace pairing::core {

using Bytes = std::string_view;

enum class Encoding { kStandard, kEip2537, kGnark, kArkworks, kMcl };

inline std::string_view Name(Encoding encoding) {
  constexpr std::string_view kNames[] = {"standard", "eip2537", "gnark", "arkworks", "mcl"};
  return kNames[static_cast<int>(encoding)];
}

enum class Group { kG1, kG2, kGt };

inline std::string_view Name(Group group) { return group == Group::kG1 ? "G1" : group == Group::kG2 ? "G2" : "GT"; }

}  // namespace pairing::core
