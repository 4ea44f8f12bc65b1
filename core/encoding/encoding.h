#pragma once

#include <string_view>

namespace pairing::core {

using Bytes = std::string_view;

enum class Encoding { kStandard };

enum class Group { kG1, kG2 };

inline std::string_view Name(Group group) { return group == Group::kG1 ? "G1" : "G2"; }

}  // namespace pairing::core
